/* list marks, list spans, and top --by span. */
#include "analysis/registry.h"
#include "filter/range_spec.h"
#include "names/fold.h"
#include "spool/by_name.h"
#include "trace/span_lanes.h"

static const column mark_columns[] = {
    PATH_COLUMN, START_COLUMN, {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME}};

static void list_all_marks(aggregator *agg)
{
    spool_cursor marks = open_lane(agg, LANE_MARKS);
    for (const record *r; (r = spool_cursor_next(&marks));) {
        const mark m = mark_unpack(r);
        if (view_shows(agg->view, m.thread, m.label, m.time, 0))
            table_add(agg->out,
                      (cell[]){path_cell(agg), start_cell(agg, m.time), label_cell(agg, m.label)});
    }
}

const analysis list_marks = {
    IN_TIME_ORDER,
    .name = "marks",
    .order = ROWS_SORTED,
    .summary = "performance.mark, console.timeStamp and Bazel's phase markers",
    .recorded_by = "the category blink.user_timing, and calls of performance.mark",
    COLUMNS(mark_columns),
    .needs = NEED_TIMINGS,
    .all_threads = true,
    .on_end = list_all_marks,
};

static const column span_columns[] = {PATH_COLUMN,
                                      {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
                                      START_COLUMN,
                                      DUR_COLUMN,
                                      {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME}};

/* In -r, a name stands for its measures if it has any, and else for its timers. This writes a
 * record for each, in the order of the lane, whose `value` is its number under that name, or 0. */
static void number_spans(aggregator *agg, spool *numbers)
{
    by_name sorted;
    by_name_init(&sorted, agg->pool);
    spool_cursor c = open_lane(agg, LANE_SPANS);
    uint64_t index = 0;
    for (const record *r; (r = spool_cursor_next(&c));) {
        const span s = span_unpack(r);
        if (s.kind != SPAN_ASYNC)
            by_name_add(&sorted, trace_label_name(agg->trace, s.label), s.kind,
                        (record){.order = index++});
    }
    buffer name = {.pool = agg->pool};
    uint64_t first_kind = 0;
    int64_t number = 0;
    by_name_open(&sorted, &c);
    for (const record *r; (r = spool_cursor_next(&c));) {
        if (number == 0 || !str_equal(by_name_name(r), buffer_str(&name))) {
            buffer_set(&name, by_name_name(r));
            first_kind = by_name_rank(r);
            number = 0;
        }
        spool_add(numbers, 0,
                  &(record){.time = (int64_t)r->order,
                            .value = by_name_rank(r) == first_kind ? ++number : 0});
    }
}

static void list_user_spans(aggregator *agg)
{
    spool numbers;
    spool_init(&numbers, agg->pool, agg->job->resources->tuning.table_bytes);
    number_spans(agg, &numbers);
    spool_cursor spans = open_lane(agg, LANE_SPANS), numbered = {.pool = agg->pool};
    spool_cursor_open(&numbered, &numbers, 0);
    buffer id = {.pool = agg->pool};
    for (const record *r; (r = spool_cursor_next(&spans));) {
        const span s = span_unpack(r);
        const record *number = s.kind == SPAN_ASYNC ? NULL : spool_cursor_next(&numbered);
        if (!number || !view_shows_span(agg->view, &s))
            continue;
        const str name = trace_label_name(agg->trace, s.label);
        const int64_t start = s.start - agg->trace->zero;
        id.len = 0;
        /* With --track, the numbers are not those that -r goes by. */
        if (number->value && !agg->trace->of_threads
                ? range_spec_write_name(&id, name, (uint64_t)number->value)
                : range_spec_write_times(&id, start, start + s.dur))
            table_add(agg->out, (cell[]){path_cell(agg), cell_text(buffer_str(&id)),
                                         cell_number(start), cell_number(s.dur), cell_text(name)});
    }
}

const analysis list_spans = {
    IN_TIME_ORDER,
    .name = "spans",
    .order = ROWS_SORTED,
    .summary = "performance.measure and console.time",
    .recorded_by = "the category blink.user_timing or blink.console, and calls of "
                   "performance.measure or console.time",
    COLUMNS(span_columns),
    .needs = NEED_TIMINGS,
    .all_threads = true,
    .features = HAS_EVENTS,
    .on_end = list_user_spans,
};

static const column total_columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    {"max_us", COLUMN_TIME, MERGE_MAX},
};

typedef struct {
    int64_t count, total, longest;
} span_totals;

/* The state is a buffer, where a folded name lasts until the next. */
static cell name_cell(aggregator *agg, text_ref label)
{
    buffer *folded = agg->state;
    if (!agg->question->folds)
        return label_cell(agg, label);
    folded->pool = agg->pool;
    folded->len = 0;
    fold_add(folded, trace_label_name(agg->trace, label));
    return cell_text(buffer_str(folded));
}

/* Percentiles stay null until the rows are added up. */
static void add_totals(aggregator *agg, text_ref label, span_totals t)
{
    table_add(agg->out,
              (cell[]){name_cell(agg, label), cell_number(t.count), cell_number(t.total),
                       cell_number(t.longest), NULL_CELL, NULL_CELL, NULL_CELL, NULL_CELL});
}

/* A span whose name is not interned gets a row of its own, to be added up later. */
static void add_up_spans(aggregator *agg)
{
    range *within = agg->view->range;
    const size_t labels = dict_count(&agg->trace->labels);
    span_totals *totals = POOL_ARRAY(agg->pool, span_totals, labels);
    spool_cursor spans = open_lane(agg, LANE_SPANS);
    for (const record *r; totals && (r = next_async_span(&spans));) {
        const span s = span_unpack(r);
        if (!view_shows_span(agg->view, &s))
            continue;
        const int64_t inside =
            range_measure(within, s.start + s.dur) - range_measure(within, s.start);
        span_totals *own = &totals[s.label.id];
        if (s.label.text.len)
            add_totals(agg, s.label, (span_totals){1, inside, s.dur});
        else
            *own = (span_totals){own->count + 1, sum_capped(own->total, inside),
                                 max64(own->longest, s.dur)};
    }
    for (uint32_t id = 0; totals && id < labels; id++)
        if (totals[id].count)
            add_totals(agg, interned(id), totals[id]);
}

const analysis top_spans = {
    .id = "top_spans",
    .command = "top",
    .name = "span",
    .summary = "async spans by name",
    .recorded_by = "async events (b/e or S/F)",
    COLUMNS(total_columns),
    .sort_by = ROLE_TOTAL,
    .weigh_by = ROLE_TOTAL,
    .combine = COMBINE_SUM,
    .needs = NEED_ASYNC,
    .all_threads = true,
    .features = HAS_EVENTS | HAS_EVENT_NAMES,
    .state_size = sizeof(buffer),
    .on_end = add_up_spans,
};

static const column length_columns[] = {{"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME}, DUR_COLUMN};

static void list_lengths(aggregator *agg)
{
    spool_cursor spans = open_lane(agg, LANE_SPANS);
    for (const record *r; (r = next_async_span(&spans));) {
        const span s = span_unpack(r);
        if (view_shows_span(agg->view, &s))
            table_add(agg->out, (cell[]){name_cell(agg, s.label), cell_number(s.dur)});
    }
}

const analysis span_lengths = {
    .command = "lengths",
    .name = "span",
    .needs = NEED_ASYNC,
    .features = HAS_EVENT_NAMES,
    .all_threads = true,
    .sort_by = ROLE_DURATION,
    COLUMNS(length_columns),
    .only_for_medians = true,
    .state_size = sizeof(buffer),
    .on_end = list_lengths,
};
