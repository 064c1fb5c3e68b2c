/* From what the user named to the points of a trend. */
#include <stdlib.h>

#include "command/trend/history.h"
#include "grouping/numbering.h"

static bool add_point(pool *p, point_list *out, str path)
{
    while (path.len > 1 && str_ends(path, "/"))
        path.len--;
    const char *own = pool_copy(p, path);
    return own && VEC_PUSH(p, *out, (point){own, path_file_name(str_of(own)).ptr});
}

static int compare_naturally(const void *a, const void *b)
{
    return str_compare_naturally(((const point *)a)->label, ((const point *)b)->label);
}

static str entry_around(const char *path, size_t prefix)
{
    const char *slash = strchr(path + prefix, '/');
    return slash ? str_between(path, slash) : str_of(path);
}

/* NULL on failure. */
static point *point_of_entry(pool *p, point_list *out, dict *entries, str entry)
{
    const uint32_t id = dict_add_str(entries, entry);
    return id == NO_ID || (id == out->count && !add_point(p, out, entry)) ? NULL : &out->items[id];
}

static bool split_folder(pool *p, point_list *out, point folder)
{
    const size_t prefix = strlen(folder.path) + !str_ends(str_of(folder.path), "/");
    const string_list *empty = &folder.files.empty_folders;
    dict entries = {.pool = p};
    out->count = 0;
    for (size_t i = 0; i < folder.files.count; i++) {
        point *own =
            point_of_entry(p, out, &entries, entry_around(folder.files.items[i].path, prefix));
        if (!own || !VEC_PUSH(p, own->files, folder.files.items[i]))
            return false;
    }
    for (size_t i = 0; i < empty->count; i++) {
        point *own = point_of_entry(p, out, &entries, entry_around(empty->items[i], prefix));
        if (!own || !VEC_PUSH(p, own->files.empty_folders, empty->items[i]))
            return false;
    }
    qsort(out->items, out->count, sizeof(point), compare_naturally);
    return true;
}

/* Paths such as night-1/trace.json and night-2/trace.json are told apart by their folders. */
static void label_by_path_if_alike(pool *p, point_list *points)
{
    dict labels = {.pool = p};
    for (size_t i = 0; i < points->count; i++)
        dict_add_str(&labels, str_of(points->items[i].label));
    for (size_t i = 0; dict_count(&labels) < points->count && i < points->count; i++)
        points->items[i].label = points->items[i].path;
}

bool list_points(history *h, point_list *out)
{
    query *q = h->query;
    const options *o = &q->options;
    input_list listed = {0};
    if (o->inputs.count == 0 && !o->files_from)
        return job_fail(
            &q->job, FAIL_USAGE,
            "name the points in order, or a folder of them (see: hotspan trend --help)");
    for (size_t i = 0; i < o->inputs.count; i++)
        if (!add_point(q->pool, out, str_of(o->inputs.items[i])) ||
            !inputs_add(q->pool, &VEC_LAST(*out).files, VEC_LAST(*out).path))
            return false;
    if (o->files_from && !inputs_add_from(q->pool, &listed, o->files_from))
        return false;
    for (size_t i = 0; i < listed.count; i++)
        if (!add_point(q->pool, out, str_of(listed.items[i].path)) ||
            !VEC_PUSH(q->pool, VEC_LAST(*out).files, listed.items[i]))
            return false;
    label_by_path_if_alike(q->pool, out);
    const point *only = out->count == 1 ? out->items : NULL;
    h->are_entries =
        only && only->files.count && strcmp(only->files.items[0].path, only->path) != 0;
    return !h->are_entries || split_folder(q->pool, out, *only);
}

static bool are_named_by_commits(const point_list *points)
{
    enum { FEWEST_DIGITS = 7, MOST_DIGITS = 40 };
    bool has_letter = false;
    for (const point *own = points->items; own < points->items + points->count; own++) {
        const char *name = path_file_name(str_of(own->path)).ptr;
        const size_t digits = strspn(name, "0123456789abcdefABCDEF");
        if (digits < FEWEST_DIGITS || digits > MOST_DIGITS || (name[digits] && name[digits] != '.'))
            return false;
        has_letter |= strspn(name, "0123456789") < digits;
    }
    return has_letter && points->count > 1;
}

static dict_key numbering_of_point(const point *own, buffer *room)
{
    return numbering_of(path_folder(str_of(own->path)), path_file_name(str_of(own->path)), room);
}

bool check_points(const history *h, const point_list *named)
{
    query *q = h->query;
    if (h->are_entries && are_named_by_commits(&h->points))
        return job_fail(
            &q->job, FAIL_USAGE,
            "%s and the entries beside it are named by commits, which have no order; list them "
            "in order, as with: git rev-list --reverse",
            h->points.items[0].path);
    dict numberings = {.pool = q->pool};
    buffer room = {.pool = q->pool};
    for (size_t i = 0; i < h->points.count; i++)
        dict_add(&numberings, numbering_of_point(&h->points.items[i], &room));
    for (const point *own = named->items; own < named->items + named->count; own++)
        if (own->has_no_run && dict_find(&numberings, numbering_of_point(own, &room)) != NO_ID)
            query_warn(q, WARN_FILE_FAILED, own->path,
                       "it is numbered like the other points, but has no run", 1, NO_OFFSET);
    return !job_failed(&q->job);
}
