/* list marks, list spans, and top --by span. */
#include "analysis/registry.h"
#include "filter/range_spec.h"

static const column mark_columns[] = {
    PATH_COLUMN, START_COLUMN, {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME}};

static void list_all_marks(analysis_run *run)
{
    spool_cursor marks = open_lane(run, LANE_MARKS);
    for (const record *r; (r = spool_cursor_next(&marks));)
        if (view_shows(run->view, r->thread, r->label, r->time, 0))
            table_add(run->out, (cell[]){path_cell(run), start_cell(run, r->time),
                                         label_cell(run, r->label)});
}

const analysis list_marks = {
    IN_TIME_ORDER,
    .name = "marks",
    .summary = "performance.mark and console.timeStamp",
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

typedef struct {
    uint64_t listed;
    bool has_measure;
} span_name;

static void list_user_spans(analysis_run *run)
{
    dict ids = {.pool = run->pool};
    VEC(span_name) names = {0};
    buffer id = {.pool = run->pool};
    /* A name stands for its measures if it has any, which the first round finds out. */
    for (int round = 0; round < 2; round++) {
        spool_cursor spans = open_lane(run, LANE_SPANS);
        for (const record *r; (r = spool_cursor_next(&spans));) {
            if (r->value == SPAN_ASYNC)
                continue;
            const str text = trace_label_name(run->trace, r->label);
            const uint32_t index = dict_add_str(&ids, text);
            if (index == NO_ID || !VEC_COVER(run->pool, names, index))
                return;
            span_name *name = &names.items[index];
            name->has_measure |= r->value == SPAN_MEASURE;
            const bool goes_by_name = name->has_measure == (r->value == SPAN_MEASURE);
            name->listed += round == 1 && goes_by_name;
            if (round == 0 || !view_shows(run->view, r->thread, r->label, r->time, r->dur))
                continue;
            const int64_t start = r->time - run->trace->zero;
            id.len = 0;
            if (goes_by_name ? range_spec_write_name(&id, text, name->listed)
                             : range_spec_write_times(&id, start, start + r->dur))
                table_add(run->out,
                          (cell[]){path_cell(run), cell_text(buffer_str(&id)), cell_number(start),
                                   cell_number(r->dur), cell_text(text)});
        }
    }
}

const analysis list_spans = {
    IN_TIME_ORDER,
    .name = "spans",
    .summary = "performance.measure and console.time",
    .recorded_by = "the category blink.user_timing or blink.console, and calls of "
                   "performance.measure or console.time",
    COLUMNS(span_columns),
    .needs = NEED_TIMINGS,
    .all_threads = true,
    .on_end = list_user_spans,
};

static const column total_columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    {"max_us", COLUMN_TIME, MERGE_MAX},
};

static void add_up_spans(analysis_run *run)
{
    range *within = run->view->range;
    const size_t labels = dict_count(&run->trace->labels);
    struct {
        int64_t count, total, longest;
    } *totals = pool_array(run->pool, labels, sizeof *totals);
    spool_cursor spans = open_lane(run, LANE_SPANS);
    for (const record *r; totals && (r = spool_cursor_next(&spans));) {
        if (!view_shows(run->view, r->thread, r->label, r->time, r->dur))
            continue;
        totals[r->label].count++;
        totals[r->label].total =
            sum_capped(totals[r->label].total,
                       range_measure(within, r->time + r->dur) - range_measure(within, r->time));
        totals[r->label].longest = max64(totals[r->label].longest, r->dur);
    }
    for (uint32_t label = 0; totals && label < labels; label++)
        if (totals[label].count)
            table_add(run->out, (cell[]){label_cell(run, label), cell_number(totals[label].count),
                                         cell_number(totals[label].total),
                                         cell_number(totals[label].longest)});
}

const analysis top_spans = {
    .command = "top",
    .name = "span",
    .summary = "async spans by name",
    .recorded_by = "async events (b/e or S/F)",
    COLUMNS(total_columns),
    .sort = "total_us",
    .weight = "total_us",
    .combine = COMBINE_SUM,
    .needs = NEED_ASYNC,
    .all_threads = true,
    .on_end = add_up_spans,
};
