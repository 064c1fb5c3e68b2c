#include "query/folder_walk.h"

#include <errno.h>
#include <stdlib.h>

#include "base/dict.h"
#include "base/file.h"
#include "format/document.h"
#include "grouping/numbering.h"
#include "index/stamp.h"

typedef struct {
    pool *kept, *passing;
    input_list *list;
    const char *root;
    const char *folder;  /* that is being listed */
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

static bool is_first_visit(walker *w, const file_status *folder)
{
    const uint64_t identity[] = {folder->device, folder->inode};
    const size_t known = dict_count(&w->seen);
    return dict_add_str(&w->seen, (str){(const char *)identity, sizeof identity}) == known;
}

static bool add_entry(void *state, const char *name)
{
    walker *w = state;
    if (name[0] == '.' && strcmp(name, NINJA_LOG_NAME) != 0)
        return true;
    const char *path = pool_printf(w->kept, "%s%s%s", w->folder,
                                   str_ends(str_of(w->folder), "/") ? "" : "/", name);
    return path && VEC_PUSH(w->passing, w->pending, path);
}

/* JAX can write each trace twice. The entries from `first` on are those of one folder. */
static void set_copy_aside(walker *w, size_t first)
{
    const char **entries = w->pending.items;
    size_t copy = SIZE_MAX;
    bool has_original = false;
    for (size_t i = first; i < w->pending.count; i++) {
        const str name = path_file_name(str_of(entries[i]));
        has_original |= str_ends(name, ".trace.json.gz");
        copy = str_is(name, "perfetto_trace.json.gz") ? i : copy;
    }
    if (has_original && copy != SIZE_MAX && VEC_PUSH(w->kept, w->list->copies, entries[copy]))
        memmove(entries + copy, entries + copy + 1, (--w->pending.count - copy) * sizeof *entries);
}

static void list_folder(walker *w, const char *folder, const file_status *status)
{
    if (!is_first_visit(w, status))
        return;
    const size_t first = w->pending.count;
    w->folder = folder;
    const listing_end end = system_list_folder(folder, add_entry, w);
    if (end == LISTING_REFUSED)
        (void)VEC_PUSH(w->kept, *w->list, input_file_of(folder, status, false));
    if (end == LISTING_BROKE_OFF)
        job_fail_errno(pool_job(w->kept), FAIL_READ, "%s: cannot list the folder", folder);
    if (end == LISTING_DONE && w->pending.count == first)
        (void)VEC_PUSH(w->kept, w->list->empty_folders, folder);
    if (w->pending.count == first)
        return;
    qsort(w->pending.items + first, w->pending.count - first, sizeof(const char *),
          compare_downward);
    set_copy_aside(w, first);
}

/* A pipe or a device could block, and an index is no input. */
static bool is_worth_reading(const char *path, const file_status *status)
{
    return status->type == FILE_IS_REGULAR && !str_ends(str_of(path), INDEX_EXTENSION);
}

static void visit(walker *w, const char *path)
{
    file_status own, target;
    if (!system_link_status(path, &own) && errno == ENOENT)
        return;
    if (!system_status(path, &target))
        (void)VEC_PUSH(w->kept, *w->list, input_file_of(path, &own, false));
    else if (target.type == FILE_IS_FOLDER && own.type == FILE_IS_LINK)
        (void)VEC_PUSH(w->passing, w->links, path);
    else if (target.type == FILE_IS_FOLDER)
        list_folder(w, path, &target);
    else if (is_worth_reading(path, &target))
        (void)VEC_PUSH(w->kept, *w->list, input_file_of(path, &target, false));
}

/* A link to a folder around itself or around the root is a loop. Following it even once would bring
 * in the neighbours, such as the other side of a comparison. */
static void follow_link(walker *w, const char *link)
{
    path_text target, root, parent;
    file_status status;
    const char *beside = pool_copy(w->passing, str_between(link, strrchr(link, '/') + 1));
    if (!beside || !system_real_path(link, &target) || !system_real_path(w->root, &root) ||
        !system_real_path(beside, &parent) || !system_status(link, &status))
        job_fail_errno(pool_job(w->kept), FAIL_READ, "%s: cannot follow the link", link);
    else if (!path_lies_in(root.text, target.text) && !path_lies_in(parent.text, target.text))
        list_folder(w, link, &status);
}

static bool is_log(const input_file *file)
{
    return str_is(path_file_name(str_of(file->path)), NINJA_LOG_NAME);
}

static bool lies_below_any(const dict *folders, str folder)
{
    while (folder.len) {
        folder = path_folder(str_first(folder, folder.len - 1));
        if (dict_find(folders, (dict_key){.a = folder}) != NO_ID)
            return true;
    }
    return false;
}

/* CMake gives its sub-builds logs of their own. They ran within a step of the build around them, or
 * while that was configured. */
static void drop_logs_of_sub_builds(walker *w, size_t first)
{
    input_list *list = w->list;
    dict folders = {.pool = w->passing};
    for (size_t i = first; i < list->count; i++)
        if (is_log(&list->items[i]))
            dict_add_str(&folders, path_folder(str_of(list->items[i].path)));
    size_t kept = first;
    for (size_t i = first; i < list->count; i++)
        if (!is_log(&list->items[i]) ||
            !lies_below_any(&folders, path_folder(str_of(list->items[i].path))))
            list->items[kept++] = list->items[i];
    list->count = kept;
}

bool folder_walk(pool *p, input_list *list, const char *root, const file_status *status)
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
    if (passing)
        drop_logs_of_sub_builds(&w, first);
    if (list->count > first)
        qsort(list->items + first, list->count - first, sizeof(input_file), compare_files);
    pool_destroy(passing);
    return !job_failed(pool_job(p));
}
