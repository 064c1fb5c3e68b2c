#include "command/cut/surroundings.h"

/* Records that overlap each other count as one. */
static range *widen(const view *v, pool *p, uint32_t lane, uint32_t classes)
{
    range *touching = range_create(p);
    spool_cursor c = {.pool = pool_create(v->trace->job, "merge buffers")};
    int64_t start = 0, end = INT64_MIN;
    spool_cursor_open(&c, &v->trace->spool, lane);
    for (bool more = touching != NULL; more;) {
        const record *r = spool_cursor_next(&c);
        if (r && !(v->trace->label_classes[r->label] & classes))
            continue;
        if (!r || r->time >= end) {
            if (end > start && range_overlaps(v->range, start, end))
                range_add(touching, start, end);
            start = r ? r->time : start;
        }
        end = r ? max64(end, r->time + r->dur) : end;
        more = r != NULL;
    }
    pool_destroy(c.pool);
    return touching && touching->count == 0 ? v->range : range_union(p, v->range, touching);
}

range *range_with_whole_tasks(const view *v, pool *p, uint32_t thread)
{
    const uint32_t has = v->trace->threads.items[thread].slice_classes;
    const uint32_t wanted = (has & IS_TASK) | (has & (IS_LAYOUT | IS_STYLE) ? RUNS_SCRIPT : 0);
    return v->range_text && wanted ? widen(v, p, lane_of(thread, LANE_SLICES), wanted) : v->range;
}

range *range_with_whole_inputs(const view *v, pool *p)
{
    return v->range_text ? widen(v, p, LANE_INTERACTIONS, IS_ANY) : v->range;
}
