/* Sorts the samples of a profile that is too far out of order to be sorted as it is replayed. */
#include "resolve/steps.h"
#include "trace/samples.h"

static void sort_through_spool(trace *t, pool *p, uint32_t thread)
{
    sample_cursor *cursor = sample_cursor_create(p, &(stack_table){t, p});
    if (!cursor)
        return;
    sample_cursor_open(cursor, thread);
    const sample *samples;
    uint64_t index = 0;
    for (size_t count;
         !job_failed(t->job) && (count = sample_cursor_read_unsorted(cursor, &samples));)
        for (size_t i = 0; i < count; i++)
            add_to_lane(t, lane_of(thread, LANE_SAMPLES), sample_pack(&samples[i], index++));
}

bool resolve_sample_order(trace *t)
{
    bool sorted_any = false;
    for (size_t i = 0; (t->needs & NEED_SAMPLES) && i < t->thread_order.count; i++) {
        const profile *own = trace_profile_of(t, t->thread_order.items[i]);
        if (!own || !profile_needs_sorting(own))
            continue;
        pool *p = pool_create(t->job, "buffers");
        sort_through_spool(t, p, t->thread_order.items[i]);
        pool_destroy(p);
        sorted_any = true;
    }
    return !sorted_any || spool_settle_all(&t->spool);
}
