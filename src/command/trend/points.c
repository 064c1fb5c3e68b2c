/* From what the user named to the points of a trend. */
#include <stdlib.h>

#include "command/trend/history.h"
#include "query/runs/names.h"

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

/* The files come in name order, so those of one entry are together. */
static bool split_folder(pool *p, point_list *out, point folder)
{
    const size_t prefix = strlen(folder.path) + !str_ends(str_of(folder.path), "/");
    out->count = 0;
    for (size_t i = 0; i < folder.files.count; i++) {
        const input_file file = folder.files.items[i];
        const char *slash = strchr(file.path + prefix, '/');
        const str entry = slash ? str_between(file.path, slash) : str_of(file.path);
        const bool is_new = out->count == 0 || !str_is(entry, VEC_LAST(*out).path);
        if ((is_new && !add_point(p, out, entry)) || !VEC_PUSH(p, VEC_LAST(*out).files, file))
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

bool list_points(query *q, point_list *out)
{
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
    const bool is_folder =
        only && only->files.count && strcmp(only->files.items[0].path, only->path) != 0;
    return !is_folder || split_folder(q->pool, out, *only);
}
