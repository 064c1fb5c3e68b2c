#include "query/folder_walk.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "base/dict.h"

typedef struct {
    pool *kept, *passing;
    input_list *list;
    const char *root;
    dict seen;           /* the folders that have been listed, by device and inode */
    string_list pending; /* the last comes first */
    string_list links;   /* to folders; they wait, so that a folder goes by its own name */
} walker;

/* A slash sorts first, so that the files of a folder stay together. */
static int compare_paths(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    const int left = *a == '/' ? 1
                     : *a      ? (unsigned char)*a + 1
                               : 0,
              right = *b == '/' ? 1
                      : *b      ? (unsigned char)*b + 1
                                : 0;
    return left - right;
}

static int compare_downward(const void *a, const void *b)
{
    return compare_paths(*(const char *const *)b, *(const char *const *)a);
}

static int compare_files(const void *a, const void *b)
{
    return compare_paths(((const input_file *)a)->path, ((const input_file *)b)->path);
}

static bool is_first_visit(walker *w, const struct stat *folder)
{
    const uint64_t identity[] = {folder->st_dev, folder->st_ino};
    const size_t known = dict_count(&w->seen);
    return dict_add_str(&w->seen, (str){(const char *)identity, sizeof identity}) == known;
}

static void list_folder(walker *w, const char *folder, const struct stat *status)
{
    if (!is_first_visit(w, status))
        return;
    DIR *dir = opendir(folder);
    if (!dir) {
        (void)VEC_PUSH(w->kept, *w->list, input_file_of(folder, status, false));
        return;
    }
    const size_t first = w->pending.count;
    const struct dirent *entry;
    while ((errno = 0, entry = readdir(dir))) {
        if (entry->d_name[0] == '.')
            continue;
        const char *path = pool_printf(w->kept, "%s%s%s", folder,
                                       str_ends(str_of(folder), "/") ? "" : "/", entry->d_name);
        if (!path || !VEC_PUSH(w->passing, w->pending, path))
            break;
    }
    if (!entry && errno)
        job_fail_errno(pool_job(w->kept), FAIL_READ, "%s: cannot list the folder", folder);
    closedir(dir);
    if (w->pending.count > first)
        qsort(w->pending.items + first, w->pending.count - first, sizeof(const char *),
              compare_downward);
}

static void visit(walker *w, const char *path)
{
    struct stat own = {0}, target;
    if (lstat(path, &own) != 0 && errno == ENOENT)
        return;
    if (stat(path, &target) != 0)
        (void)VEC_PUSH(w->kept, *w->list, input_file_of(path, &own, false));
    else if (S_ISDIR(target.st_mode) && S_ISLNK(own.st_mode))
        (void)VEC_PUSH(w->passing, w->links, path);
    else if (S_ISDIR(target.st_mode))
        list_folder(w, path, &target);
    else if (S_ISREG(target.st_mode)) /* A pipe or a device could block. */
        (void)VEC_PUSH(w->kept, *w->list, input_file_of(path, &target, false));
}

static bool lies_in(const char *path, const char *folder)
{
    const size_t len = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, len) == 0 && (path[len] == '/' || path[len] == '\0');
}

/* A link to a folder around itself or around the root is a loop. Following it even once would bring
 * in the neighbours, such as the other side of a comparison. */
static void follow_link(walker *w, const char *link)
{
    char target[PATH_MAX], root[PATH_MAX], parent[PATH_MAX];
    struct stat status;
    const char *beside = pool_copy(w->passing, str_between(link, strrchr(link, '/') + 1));
    if (!beside || !realpath(link, target) || !realpath(w->root, root) ||
        !realpath(beside, parent) || stat(link, &status) != 0)
        job_fail_errno(pool_job(w->kept), FAIL_READ, "%s: cannot follow the link", link);
    else if (!lies_in(root, target) && !lies_in(parent, target))
        list_folder(w, link, &status);
}

bool folder_walk(pool *p, input_list *list, const char *root, const struct stat *status)
{
    pool *passing = pool_create(pool_job(p), "folders");
    walker w = {.kept = p, .passing = passing, .list = list, .root = root, .seen.pool = passing};
    const size_t first = list->count;
    if (passing)
        list_folder(&w, root, status);
    for (size_t followed = 0;
         !job_failed(pool_job(p)) && (w.pending.count || followed < w.links.count);) {
        if (w.pending.count)
            visit(&w, w.pending.items[--w.pending.count]);
        else
            follow_link(&w, w.links.items[followed++]);
    }
    if (list->count > first)
        qsort(list->items + first, list->count - first, sizeof(input_file), compare_files);
    pool_destroy(passing);
    return !job_failed(pool_job(p));
}
