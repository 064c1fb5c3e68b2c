#include "query/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/compression.h"
#include "base/file.h"

static int compare_downward(const void *a, const void *b)
{
    return strcmp(*(const char *const *)b, *(const char *const *)a);
}

/* Pushes them so that the first by name comes off first. */
static bool push_entries(pool *p, string_list *pending, const char *folder)
{
    DIR *dir = opendir(folder);
    if (!dir)
        return false;
    const size_t first = pending->count;
    const struct dirent *entry;
    while ((errno = 0, entry = readdir(dir))) {
        if (entry->d_name[0] == '.')
            continue;
        const char *path = pool_printf(p, "%s%s%s", folder,
                                       str_ends(str_of(folder), "/") ? "" : "/", entry->d_name);
        if (!path || !VEC_PUSH(p, *pending, path))
            break;
    }
    if (!entry && errno)
        job_fail_errno(pool_job(p), FAIL_READ, "%s: cannot list the folder", folder);
    closedir(dir);
    if (pending->count > first)
        qsort(pending->items + first, pending->count - first, sizeof(const char *),
              compare_downward);
    return true;
}

/* What cannot be looked at is added all the same; reading it then says why. */
static bool add_tree(pool *p, input_list *list, const char *root, bool named)
{
    string_list pending = {0};
    bool ok = VEC_PUSH(p, pending, root);
    while (ok && pending.count) {
        const char *path = pending.items[--pending.count];
        struct stat status = {0}, link;
        const bool exists =
            (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0;
        /* Inside a folder, links to folders could loop, and a pipe or device could block. */
        if (path != root &&
            (!exists || (S_ISDIR(status.st_mode) ? lstat(path, &link) != 0 || S_ISLNK(link.st_mode)
                                                 : !S_ISREG(status.st_mode))))
            continue;
        if (!exists || !S_ISDIR(status.st_mode) || !push_entries(p, &pending, path))
            ok = VEC_PUSH(p, *list,
                          (input_file){path, S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0,
                                       named && path == root, status.st_dev, status.st_ino});
    }
    pool_free(p, pending.items);
    return !job_failed(pool_job(p));
}

bool inputs_add(pool *p, input_list *list, const char *path)
{
    return add_tree(p, list, path, true);
}

bool inputs_add_from(pool *p, input_list *list, const char *list_path)
{
    buffer text = {.pool = p};
    if (!file_read_whole(list_path, &text))
        return false;
    const char separator = memchr(buffer_str(&text).ptr, '\0', text.len) ? '\0' : '\n';
    str rest = buffer_str(&text);
    for (rest = str_from(rest, str_starts(rest, "\xef\xbb\xbf") ? 3 : 0); rest.len;) {
        str line = str_split(&rest, separator);
        line.len -= separator == '\n' && str_ends(line, "\r");
        text.bytes[str_end(line) - text.bytes] = '\0';
        if (line.len && !add_tree(p, list, line.ptr, false))
            return false;
    }
    return true;
}

bool has_trace_extension(const char *path)
{
    static const char *const endings[] = {".json", ".jsonl", ".cpuprofile", ".trace", ".profile"};
    const str name = name_without_compression(path);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(name, endings[i]))
            return true;
    return false;
}
