/* realpath() will not do: it fails at a dangling link, and goes through a descriptor's link to the
 * name of its file. */
#include "cli/output_path.h"

#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/glob.h"

enum { MOST_LINKS = 40 };

static int descriptor_number(const char *name)
{
    const size_t digits = strspn(name, "0123456789");
    return digits && digits < 10 && !name[digits] ? (int)strtol(name, NULL, 10) : -1;
}

/* Fills in the descriptor, if the path is one in a process's folder of them. */
static bool look_for_descriptor(pool *p, output_path *out)
{
    const size_t folder_length = system_folder_length(out->path);
    const int number = descriptor_number(out->path + folder_length);
    if (number < 0)
        return true;
    path_text folder, own;
    const char *typed = pool_printf(p, "%.*s.", (int)folder_length, out->path);
    if (!typed || !system_real_path(typed, &folder))
        return false;
    /* On Linux /dev/fd is a link into /proc; on macOS it is the folder itself. */
    if (strcmp(folder.text, "/dev/fd") == 0)
        out->descriptor = number;
    if (!glob_matches("/proc/*/fd", str_of(folder.text)))
        return true;
    if (!system_real_path("/proc/self", &own))
        return false;
    out->is_held_open = !path_lies_in(folder.text, own.text);
    out->descriptor = out->is_held_open ? -1 : number;
    return true;
}

bool output_path_resolve(pool *p, const char *typed, output_path *out)
{
    *out = (output_path){.path = typed, .descriptor = -1};
    for (int links = 0; out->path && look_for_descriptor(p, out); links++) {
        if (out->descriptor >= 0 || out->is_held_open)
            return true;
        path_text target;
        if (!system_follow_link(out->path, &target))
            return true;
        errno = ELOOP;
        if (links == MOST_LINKS)
            break;
        out->path = pool_copy(p, str_of(target.text));
    }
    return job_fail_errno(pool_job(p), FAIL_WRITE, "cannot write %s", typed);
}
