#include "analysis/page/recorder.h"

#include "analysis/columns.h"

bool recorder_was_recorded(const trace *t)
{
    event_class classes = 0;
    for (size_t i = 0; i < t->threads.count; i++)
        classes |= t->threads.items[i].slice_classes | t->threads.items[i].recorded.lost_classes;
    return classes & IS_PROFILER_START;
}

range *recorder_time_of_thread(const trace *t, pool *p, uint32_t thread, time_window wanted)
{
    if (!(t->threads.items[thread].slice_classes & IS_PROFILER_START))
        return NULL;
    range *time = range_create(p);
    spool_cursor slices = trace_read_within(t, pool_create(pool_job(p), "merge buffers"),
                                            lane_of(thread, LANE_SLICES), wanted);
    for (const record *r; time && (r = spool_cursor_next(&slices));) {
        const slice_record s = slice_unpack(r);
        if (t->label_classes[s.label.id] & IS_PROFILER_START)
            range_add(time, s.start, s.start + s.dur);
    }
    pool_destroy(slices.pool);
    return time;
}

typedef struct {
    int64_t time;
    int64_t counted_until; /* on the range's clock */
} recorder_state;

static void begin_thread(aggregator *agg)
{
    ((recorder_state *)agg->state)->counted_until =
        agg->view->range_text ? 0 : range_measure(agg->ranges.slices, agg->trace->zero);
}

static void add_slice(aggregator *agg, const slice *s)
{
    recorder_state *state = agg->state;
    state->time = sum_capped(state->time, max64(0, s->to - max64(s->from, state->counted_until)));
    state->counted_until = max64(state->counted_until, s->to);
}

static void finish(aggregator *agg)
{
    if (recorder_was_recorded(agg->trace))
        table_add(agg->out, (cell[]){cell_number(((recorder_state *)agg->state)->time)});
}

const analysis recorder_total = {
    STAT_COMPONENT(STAT_RECORDER, STAT_RECORDER),
    .needs = NEED_SLICES,
    .state_size = sizeof(recorder_state),
    .slice_classes = IS_PROFILER_START,
    .unfiltered_classes = IS_PROFILER_START,
    .reach = LOOKS_IN_RANGE,
    .on_thread = begin_thread,
    .on_slice = add_slice,
    .on_end = finish,
};
