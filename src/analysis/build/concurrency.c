/* The starts and ends of the spans are sorted by name and time, so one count at a time will do. */
#include "analysis/build/concurrency.h"

#include "spool/by_name.h"
#include "trace/span_lanes.h"

static const column columns[] = {
    [CONCURRENCY_PATH] = PATH_COLUMN,
    [CONCURRENCY_NAME] = {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    [CONCURRENCY_COUNT] = {"count", COLUMN_INTEGER, MERGE_FIRST, ROLE_COUNT},
    [CONCURRENCY_TOTAL] = {"total_us", COLUMN_TIME, MERGE_FIRST, ROLE_TOTAL},
    [CONCURRENCY_ACTIVE] = {"active_us", COLUMN_TIME, MERGE_FIRST},
    [CONCURRENCY_MEAN] = {"mean_open", COLUMN_REAL, MERGE_FIRST},
    [CONCURRENCY_PEAK] = {"max_open", COLUMN_INTEGER, MERGE_FIRST},
};

typedef struct {
    int64_t count, total, active, peak;
    int64_t open, since;
} tally;

/* At one time ends come first, so a span that starts as another ends does not overlap it. A span
 * without length is counted, but is never open. */
static void add_edges(by_name *edges, str name, int64_t from, int64_t to)
{
    by_name_add(edges, name, (uint64_t)from << 1 | 1, (record){.value = to > from});
    if (to > from)
        by_name_add(edges, name, (uint64_t)to << 1, (record){.value = -1});
}

static void pass_edge(tally *t, const record *edge)
{
    const int64_t time = (int64_t)(by_name_rank(edge) >> 1);
    int64_t spent;
    if (t->open) {
        t->active += time - t->since;
        t->total = __builtin_mul_overflow(t->open, time - t->since, &spent)
                       ? INT64_MAX
                       : sum_capped(t->total, spent);
    }
    t->since = time;
    t->count += edge->value >= 0;
    t->open += edge->value;
    t->peak = max64(t->peak, t->open);
}

static void add_row(aggregator *agg, table *to, str name, const tally *t)
{
    const cell mean = t->active ? cell_real((double)t->total / (double)t->active) : NULL_CELL;
    if (t->count)
        table_add(to, (cell[]){path_cell(agg), cell_text(name), cell_number(t->count),
                               cell_number(t->total), cell_number(t->active), mean,
                               cell_number(t->peak)});
}

static void add_rows(aggregator *agg, table *to, by_name *edges)
{
    buffer name = {.pool = agg->pool};
    tally t = {0};
    spool_cursor c = {.pool = agg->pool};
    by_name_open(edges, &c);
    for (const record *edge; (edge = spool_cursor_next(&c));) {
        if (!str_equal(by_name_name(edge), buffer_str(&name))) {
            add_row(agg, to, buffer_str(&name), &t);
            buffer_set(&name, by_name_name(edge));
            t = (tally){0};
        }
        pass_edge(&t, edge);
    }
    add_row(agg, to, buffer_str(&name), &t);
}

static void count_open_spans(aggregator *agg)
{
    by_name all, named;
    by_name_init(&all, agg->pool);
    by_name_init(&named, agg->pool);
    spool_cursor spans = open_lane(agg, LANE_SPANS);
    for (const record *r; (r = next_async_span(&spans));) {
        const span s = span_unpack(r);
        if (!view_shows_span(agg->view, &s))
            continue;
        const int64_t from = range_measure(agg->view->range, s.start);
        const int64_t to = range_measure(agg->view->range, s.start + s.dur);
        add_edges(&all, STR(ALL_SPANS), from, to);
        add_edges(&named, text_of(label_cell(agg, s.label)), from, to);
    }
    add_rows(agg, agg->out, &all);
    /* Names come in the order of their hashes, which must not decide between equal rows. */
    const row_choice in_order = {.sort = columns[CONCURRENCY_NAME].name};
    table *rows = table_give(question_table(agg->job, agg->question, &in_order), agg->pool);
    if (!rows)
        return;
    add_rows(agg, rows, &named);
    table_cursor c = table_open(rows);
    for (const cell *row; (row = table_next(&c));)
        table_add(agg->out, row);
}

const analysis list_concurrency = {
    .command = "list",
    .name = "concurrency",
    .summary = "how many async spans of each name were open at once",
    .recorded_by = "async events (b/e or S/F)",
    COLUMNS(columns),
    .sort_by = ROLE_TOTAL,
    .weigh_by = ROLE_TOTAL,
    .needs = NEED_ASYNC,
    .all_threads = true,
    .features = HAS_EVENTS,
    .on_end = count_open_spans,
};
