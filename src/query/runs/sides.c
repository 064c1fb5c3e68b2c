#include "query/runs/sides.h"

#include <stdlib.h>

static int compare_identities(const void *a, const void *b)
{
    const input_file *x = a, *y = b;
    return x->device != y->device ? ORDER_OF(x->device, y->device) : ORDER_OF(x->inode, y->inode);
}

static bool holds_all_of(pool *p, const input_list *outer, const input_list *inner)
{
    input_file *sorted = POOL_ARRAY(p, input_file, outer->count);
    if (!sorted)
        return false;
    memcpy(sorted, outer->items, outer->count * sizeof *sorted);
    qsort(sorted, outer->count, sizeof *sorted, compare_identities);
    bool all = true;
    /* A file that could not be looked at has no inode, and is the same as no other. */
    for (const input_file *file = inner->items; all && file < inner->items + inner->count; file++)
        all =
            file->inode && bsearch(file, sorted, outer->count, sizeof *sorted, compare_identities);
    pool_free(p, sorted);
    return all;
}

bool sides_are_apart(query *q, const input_list *base, const input_list *later)
{
    const input_list *inner = base->count < later->count ? base : later,
                     *outer = inner == base ? later : base;
    if (inner->count && inner->count < outer->count && holds_all_of(q->pool, outer, inner))
        job_fail(&q->job, FAIL_USAGE,
                 "%s is both in the base and among the new runs, which would hide a change; keep "
                 "the two sides in separate folders",
                 inner->items[0].path);
    return !job_failed(&q->job);
}
