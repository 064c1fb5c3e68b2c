/* top --by timing: what the program itself timed. That is its measures and console timers, and
 * pairs of marks named as VS Code names them: code/willOpen and code/didOpen. */
#include "analysis/registry.h"
#include "filter/mark_pairs.h"
#include "filter/range_spec.h"
#include "spool/median.h"

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    {"median_us", COLUMN_TIME, MERGE_MEDIAN},
    {"max_us", COLUMN_TIME, MERGE_MAX},
};

typedef struct {
    uint64_t count;
    int64_t total, longest;

} timing;

typedef struct {
    analysis_run *run;
    dict names; /* each is a range that -r takes */
    VEC(timing) timings;
    spool lengths;
    buffer name;
} timing_state;

static timing *timing_named(timing_state *state)
{
    const uint32_t id = dict_add_str(&state->names, buffer_str(&state->name));
    return id != NO_ID && VEC_COVER(state->run->pool, state->timings, id)
               ? &state->timings.items[id]
               : NULL;
}

static void add_occurrence(timing_state *state, timing *t, const record *r, int64_t start,
                           int64_t dur)
{
    range *within = state->run->view->range;
    if (!t || !view_shows(state->run->view, r->thread, r->label, start, dur))
        return;
    if (state->run->analysis == &timing_lengths) {
        table_add(state->run->out, (cell[]){cell_text(buffer_str(&state->name)), cell_number(dur)});
        return;
    }
    t->count++;
    t->total =
        sum_capped(t->total, range_measure(within, start + dur) - range_measure(within, start));
    t->longest = max64(t->longest, dur);
    median_add(&state->lengths, 0, (uint32_t)(t - state->timings.items), dur);
}

static void add_pair(void *untyped, str name, const record *will, const record *did)
{
    timing_state *state = untyped;
    if (buffer_set(&state->name, name))
        add_occurrence(state, timing_named(state), did, will->time, did->time - will->time);
}

static void finish(analysis_run *run)
{
    timing_state state = {.run = run, .names.pool = run->pool, .name.pool = run->pool};

    spool_init(&state.lengths, run->pool, run->trace->job->resources->tuning.table_bytes);
    spool_cursor c = open_lane(run, LANE_SPANS);
    for (const record *r; (r = spool_cursor_next(&c));) {
        state.name.len = 0;
        if (r->value != SPAN_ASYNC &&
            range_spec_write_name(&state.name, trace_label_name(run->trace, r->label), 0))
            add_occurrence(&state, timing_named(&state), r, r->time, r->dur);
    }
    mark_pairs_find(run->trace, add_pair, &state);

    spool_cursor_open(&c, &state.lengths, 0);
    for (uint32_t id = 0; id < state.timings.count; id++) {
        const timing *t = &state.timings.items[id];
        if (t->count)
            table_add(run->out,
                      (cell[]){cell_text(dict_str(&state.names, id)),
                               cell_number((int64_t)t->count), cell_number(t->total),
                               cell_number(median_take(&c, t->count)), cell_number(t->longest)});
    }
}

const analysis top_timings = {
    .command = "top",
    .name = "timing",
    .summary = "measures, console timers and will/did pairs of marks, by name",
    .recorded_by = "the category blink.user_timing or blink.console, and calls of "
                   "performance.measure or console.time",
    COLUMNS(columns),
    .sort = "total_us",
    .weight = "total_us",
    .combine = COMBINE_SUM,
    .needs = NEED_TIMINGS,
    .all_threads = true,
    .lengths = &timing_lengths,
    .on_end = finish,
};

static const column length_columns[] = {{"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
                                        {"dur_us", COLUMN_TIME, MERGE_FIRST, ROLE_DURATION}};

const analysis timing_lengths = {
    .command = "timing",
    .name = "lengths",
    COLUMNS(length_columns),
    .sort = "dur_us",
    .needs = NEED_TIMINGS,
    .all_threads = true,
    .on_end = finish,
};
