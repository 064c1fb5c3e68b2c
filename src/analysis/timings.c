/* top --by timing: what the program itself timed. That is its measures and console timers, and
 * pairs of marks named as VS Code names them: code/willOpen and code/didOpen. */
#include "analysis/timings.h"

#include "analysis/registry.h"
#include "filter/mark_pairs.h"
#include "filter/range_spec.h"
#include "statistics/quantile.h"
#include "trace/span_lanes.h"

static const column columns[TIMING_COLUMNS] = {COLUMNS_OF_TIMINGS};

const column columns_of_lengths[] = {{"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME}, DUR_COLUMN};

/* Each is ranked by its length, and has its time in the range as `value`. */
void add_timed_occurrence(const aggregator *agg, by_name *sorted, str name, int64_t start,
                          int64_t dur, int64_t idle)
{
    range *within = agg->view->range;
    by_name_add(
        sorted, name, (uint64_t)dur,
        (record){.cpu = idle,
                 .value = range_measure(within, start + dur) - range_measure(within, start)});
}

/* A name is a range that -r takes. */
typedef struct {
    aggregator *agg;
    by_name occurrences;
} timing_state;

static void add_occurrence(timing_state *state, str name, uint32_t thread, text_ref label,
                           text_ref args, int64_t start, int64_t dur)
{
    if (view_shows(state->agg->view, thread, label, start, dur) &&
        selection_meets(state->agg->view->selection, label, dur, args))
        add_timed_occurrence(state->agg, &state->occurrences, name, start, dur, UNKNOWN);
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
void add_totals_by_name(aggregator *agg, by_name *sorted)
{
    spool_cursor ahead = {.pool = agg->pool}, behind = {.pool = agg->pool};
    buffer name = {.pool = agg->pool};
    by_name_open(sorted, &ahead);
    by_name_open(sorted, &behind);
    for (const record *r = spool_cursor_next(&ahead); r && buffer_set(&name, by_name_name(r));) {
        int64_t count = 0, total = 0, longest = 0, idle = UNKNOWN;
        for (; r && str_equal(by_name_name(r), buffer_str(&name)); r = spool_cursor_next(&ahead)) {
            count++;
            total = sum_capped(total, r->value);
            idle = sum_known(idle, r->cpu);
            longest = (int64_t)by_name_rank(r);
        }
        /* Percentiles stay null until the rows are added up. */
        table_add(agg->out,
                  (cell[]){cell_text(buffer_str(&name)), cell_number(count), cell_number(total),
                           cell_number(take_median(&behind, count)), cell_number(longest),
                           cell_number(idle), NULL_CELL, NULL_CELL, NULL_CELL, NULL_CELL});
    }
}

void add_lengths_by_name(aggregator *agg, by_name *sorted)
{
    spool_cursor c = {.pool = agg->pool};
    by_name_open(sorted, &c);
    for (const record *r; (r = spool_cursor_next(&c));)
        table_add(agg->out,
                  (cell[]){cell_text(by_name_name(r)), cell_number((int64_t)by_name_rank(r))});
}

static void list_totals(aggregator *agg)
{
    timing_state state;
    find_occurrences(agg, &state);
    add_totals_by_name(agg, &state.occurrences);
}

static void list_lengths(aggregator *agg)
{
    timing_state state;
    find_occurrences(agg, &state);
    add_lengths_by_name(agg, &state.occurrences);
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

const analysis timing_lengths = {
    .id = "timing_lengths",
    .command = "timing",
    .name = "lengths",
    COLUMNS(columns_of_lengths),
    .sort_by = ROLE_DURATION,
    .only_for_medians = true,
    .needs = NEED_TIMINGS,
    .all_threads = true,
    .on_end = list_lengths,
};
