/* realpath() will not do: it fails at a dangling link, and goes through a descriptor's link to the
 * name of its file. */
#include "cli/output_path.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static int descriptor_number(const char *name)
{
    const size_t digits = strspn(name, "0123456789");
    return digits && digits < 10 && !name[digits] ? (int)strtol(name, NULL, 10) : -1;
}

/* Fills in the descriptor, if the path is one in a process's folder of them. */
static bool look_for_descriptor(pool *p, output_path *out)
{
    const int number = descriptor_number(out->path + folder_length(out->path));
    if (number < 0)
        return true;
    char folder[PATH_MAX], own[PATH_MAX];
    const char *typed = pool_printf(p, "%.*s.", folder_length(out->path), out->path);
    if (!typed || !realpath(typed, folder))
        return false;
    if (fnmatch("/proc/*/fd", folder, 0) != 0)
        return true;
    if (!realpath("/proc/self", own))
        return false;
    out->is_held_open = !str_starts(str_of(folder), own) || folder[strlen(own)] != '/';
    out->descriptor = out->is_held_open ? -1 : number;
    return true;
}

bool output_path_resolve(pool *p, const char *typed, output_path *out)
{
    *out = (output_path){.path = typed, .descriptor = -1};
    for (int links = 0; out->path && look_for_descriptor(p, out); links++) {
        if (out->descriptor >= 0 || out->is_held_open)
            return true;
        char target[PATH_MAX];
        const ssize_t len = readlink(out->path, target, sizeof target);
        if (len < 0)
            return true;
        errno = ELOOP;
        if (links == MOST_LINKS)
            break;
        out->path = pool_printf(p, "%.*s%.*s", target[0] == '/' ? 0 : folder_length(out->path),
                                out->path, (int)len, target);
    }
    return job_fail_errno(pool_job(p), FAIL_WRITE, "cannot write %s", typed);
}
