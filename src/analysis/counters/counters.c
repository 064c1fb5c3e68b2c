/* list counters: one row for each series. */
#include "analysis/counters/counter_series.h"
#include "analysis/registry.h"

static const column columns[] = {
    PATH_COLUMN,
    {"pid", COLUMN_TEXT, MERGE_FIRST, ROLE_PID},
    {"tid", COLUMN_TEXT, MERGE_FIRST, ROLE_TID},
    {"id", COLUMN_TEXT, MERGE_FIRST},
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"key", COLUMN_TEXT, MERGE_FIRST, ROLE_KEY},
    {"samples", COLUMN_INTEGER, MERGE_FIRST, ROLE_SAMPLES},
    {"first", COLUMN_REAL, MERGE_FIRST, ROLE_EXACT},
    {"last", COLUMN_REAL, MERGE_FIRST, ROLE_EXACT},
    {"min", COLUMN_REAL, MERGE_FIRST, ROLE_EXACT},
    {"max", COLUMN_REAL, MERGE_FIRST, ROLE_EXACT},
    {"course", COLUMN_TEXT, MERGE_FIRST, ROLE_SPARKLINE},
};

enum { BAR_HEIGHTS = 8 };

/* A bar for the highest value of each period, on a scale from the series' least to its most. */
static void draw(buffer *out, const series_values *v)
{
    /* Halves cannot overflow when they are subtracted. */
    const double scale = v->max / 2 - v->min / 2;
    out->len = 0;
    for (size_t i = 0; i < SERIES_PERIODS; i++) {
        if (i < v->first_period) {
            buffer_add_char(out, ' ');
            continue;
        }
        const double share = scale > 0 ? (v->highs[i] / 2 - v->min / 2) / scale : 0;
        buffer_printf(out, "\xe2\x96%c", 0x81 + (int)(share * (BAR_HEIGHTS - 1) + 0.5));
    }
}

static void add_series(aggregator *agg, const counter_series *s)
{
    const series_values *v = &s->values;
    buffer *sparkline = agg->state;
    draw(sparkline, v);
    table_add(agg->out,
              (cell[]){path_cell(agg), cell_text(trace_pid(agg->trace, s->thread)),
                       s->is_of_page ? cell_text(trace_tid(agg->trace, s->thread)) : NULL_CELL,
                       s->id.len ? cell_text(s->id) : NULL_CELL, cell_text(s->name),
                       cell_text(s->key), cell_number(v->samples), cell_real(v->first),
                       cell_real(v->last), cell_real(v->min), cell_real(v->max),
                       cell_text(buffer_str(sparkline))});
}

static void finish(aggregator *agg)
{
    *(buffer *)agg->state = (buffer){.pool = agg->pool};
    for_each_series(agg, SERIES_OF_ALL_THREADS, add_series);
}

const analysis list_counters = {
    .command = "list",
    .name = "counters",
    .summary = "each series of counters, with its first, last, least and greatest value",
    .recorded_by = "C events, or the category disabled-by-default-devtools.timeline",
    COLUMNS(columns),
    .needs = NEED_COUNTERS,
    .all_threads = true,
    .state_size = sizeof(buffer),
    .on_end = finish,
};
