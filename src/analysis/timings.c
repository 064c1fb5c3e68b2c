/* top --by timing: what the program itself timed. That is its measures and console timers, and
 * pairs of marks named as VS Code names them: code/willOpen and code/didOpen. */
#include "analysis/registry.h"
#include "filter/mark_pairs.h"
#include "filter/range_spec.h"
#include "spool/by_name.h"
#include "statistics/quantile.h"
#include "trace/span_lanes.h"

static const column columns[TIMING_COLUMNS] = {
    [TIMING_NAME] = {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    [TIMING_COUNT] = {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    [TIMING_TOTAL] = {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    [TIMING_MEDIAN] = {"median_us", COLUMN_TIME, MERGE_MEDIAN},
    [TIMING_MAX] = {"max_us", COLUMN_TIME, MERGE_MAX},
};

/* Each occurrence is ranked by its length, and has its time in the range as `value`. A name is a
 * range that -r takes. */
typedef struct {
    aggregator *agg;
    by_name occurrences;
} timing_state;

static void add_occurrence(timing_state *state, str name, uint32_t thread, text_ref label,
                           text_ref args, int64_t start, int64_t dur)
{
    range *within = state->agg->view->range;
    if (view_shows(state->agg->view, thread, label, start, dur) &&
        selection_meets(state->agg->view->selection, label, dur, args))
        by_name_add(
            &state->occurrences, name, (uint64_t)dur,
            (record){.value = range_measure(within, start + dur) - range_measure(within, start)});
}

static void add_pair(void *state, str name, const mark *will, const mark *did)
{
    add_occurrence(state, name, did->thread, did->label, NO_TEXT, will->time,
                   did->time - will->time);
}

static void find_occurrences(aggregator *agg, timing_state *state)
{
    state->agg = agg;
    by_name_init(&state->occurrences, agg->pool);
    buffer name = {.pool = agg->pool};
    spool_cursor spans = open_lane(agg, LANE_SPANS);
    for (const record *r; (r = spool_cursor_next(&spans)); name.len = 0) {
        const span s = span_unpack(r);
        if (s.kind != SPAN_ASYNC &&
            range_spec_write_name(&name, trace_label_name(agg->trace, s.label), 0))
            add_occurrence(state, buffer_str(&name), s.thread, s.label, span_args(&s), s.start,
                           s.dur);
    }
    mark_pairs_find(agg->trace, agg->job, add_pair, state);
}

/* Reads the `count` occurrences of one name, shortest first. */
static int64_t take_median(spool_cursor *c, int64_t count)
{
    quantile median = quantile_median((uint64_t)count);
    for (const record *r; median.seen < (uint64_t)count && (r = spool_cursor_next(c));)
        quantile_add(&median, (int64_t)by_name_rank(r));
    return quantile_value(&median);
}

/* One cursor counts the occurrences of a name, and a second follows it to find the middle. */
static void list_totals(aggregator *agg)
{
    timing_state state;
    find_occurrences(agg, &state);
    spool_cursor ahead = {.pool = agg->pool}, behind = {.pool = agg->pool};
    buffer name = {.pool = agg->pool};
    by_name_open(&state.occurrences, &ahead);
    by_name_open(&state.occurrences, &behind);
    for (const record *r = spool_cursor_next(&ahead); r && buffer_set(&name, by_name_name(r));) {
        int64_t count = 0, total = 0, longest = 0;
        for (; r && str_equal(by_name_name(r), buffer_str(&name)); r = spool_cursor_next(&ahead)) {
            count++;
            total = sum_capped(total, r->value);
            longest = (int64_t)by_name_rank(r);
        }
        table_add(agg->out,
                  (cell[]){cell_text(buffer_str(&name)), cell_number(count), cell_number(total),
                           cell_number(take_median(&behind, count)), cell_number(longest)});
    }
}

static void list_lengths(aggregator *agg)
{
    timing_state state;
    find_occurrences(agg, &state);
    spool_cursor c = {.pool = agg->pool};
    by_name_open(&state.occurrences, &c);
    for (const record *r; (r = spool_cursor_next(&c));)
        table_add(agg->out,
                  (cell[]){cell_text(by_name_name(r)), cell_number((int64_t)by_name_rank(r))});
}

const analysis top_timings = {
    .id = "top_timings",
    .command = "top",
    .name = "timing",
    .summary = "measures, console timers and will/did pairs of marks, by name",
    .recorded_by = "the category blink.user_timing or blink.console, and calls of "
                   "performance.measure or console.time",
    COLUMNS(columns),
    .sort_by = ROLE_TOTAL,
    .weigh_by = ROLE_TOTAL,
    .combine = COMBINE_SUM,
    .needs = NEED_TIMINGS,
    .all_threads = true,
    .features = HAS_EVENTS,
    .rows_are_final = true,
    .on_end = list_totals,
};

static const column length_columns[] = {{"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
                                        {"dur_us", COLUMN_TIME, MERGE_FIRST, ROLE_DURATION}};

const analysis timing_lengths = {
    .id = "timing_lengths",
    .command = "timing",
    .name = "lengths",
    COLUMNS(length_columns),
    .sort_by = ROLE_DURATION,
    .only_for_medians = true,
    .needs = NEED_TIMINGS,
    .all_threads = true,
    .on_end = list_lengths,
};
