/* stat's active_us: the time when any chosen thread is busy.
 *
 * Threads are replayed one after another, so their busy stretches meet in a spool, which sorts
 * them. With one thread this is busy_us, and stat.c copies that. */
#include "analysis/registry.h"

typedef struct {
    spool stretches;
    range *clock;     /* of the thread, which --focus and --ignore may have narrowed */
    int64_t from, to; /* on that clock: the stretch that may still grow */
} active_state;

static void begin(aggregator *agg)
{
    active_state *state = agg->state;
    spool_init(&state->stretches, agg->pool, agg->job->resources->tuning.table_bytes);
}

/* Threads share only the recording's clock, on which the stretch may have gaps. */
static void keep_stretch(aggregator *agg)
{
    active_state *state = agg->state;
    while (state->from < state->to) {
        const int64_t start = range_time_at(state->clock, state->from);
        const int64_t dur =
            min64(state->to - state->from, range_locate(state->clock, start).end - start);
        if (dur <= 0 || !spool_add(&state->stretches, 0, &(record){.time = start, .dur = dur}))
            break;
        state->from += dur;
    }
    state->from = state->to = 0;
}

static void add_busy_time(aggregator *agg, range *clock, int64_t from, int64_t to)
{
    active_state *state = agg->state;
    if (from > state->to) {
        keep_stretch(agg);
        state->from = from;
    }
    state->clock = clock;
    state->to = max64(state->to, to);
}

static void add_slice(aggregator *agg, const slice *s)
{
    add_busy_time(agg, agg->ranges.slices, s->from, s->to);
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    for (const seen_sample *s = samples; s < samples + count; s++)
        if (s->to > s->from && s->stack != NO_ID && s->kind != STACK_IDLE)
            add_busy_time(agg, agg->ranges.samples, s->from, s->to);
}

static void finish(aggregator *agg)
{
    active_state *state = agg->state;
    spool_cursor stretches = {.pool = agg->pool};
    int64_t active = 0, until = -TIME_LIMIT;
    spool_cursor_open(&stretches, &state->stretches, 0);
    for (const record *r; (r = spool_cursor_next(&stretches));) {
        active += max64(0, r->time + r->dur - max64(r->time, until));
        until = max64(until, r->time + r->dur);
    }
    table_add(agg->out, (cell[]){cell_number(active)});
}

const analysis active_total = {
    STAT_COMPONENT(STAT_ACTIVE, STAT_ACTIVE),
    .needs = NEED_SLICES | NEED_SAMPLES | NEED_LOOP_TURNS,
    .only_across_threads = true,
    .from_zero = true,
    .reach = LOOKS_IN_RANGE,
    .state_size = sizeof(active_state),
    .slice_classes = ADDS_BUSY_TIME,
    .prefers_slices = true,
    .on_begin = begin,
    .on_slice = add_slice,
    .on_samples = add_samples,
    .on_thread_end = keep_stretch,
    .on_end = finish,
};
