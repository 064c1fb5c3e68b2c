/* top --by line: self time by the line that was running. */
#include "analysis/registry.h"
#include "analysis/samples/line_times.h"
#include "trace/source_maps.h"

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_KEY, ROLE_LINE},
    {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
};

/* The rows may repeat a key; adding up is the same step as for several files. */
static void finish(aggregator *agg)
{
    const line_times *state = agg->state;
    const size_t count = state->times.count;
    script_position *positions = POOL_ARRAY(agg->pool, script_position, count);
    for (uint32_t place = 0; positions && place < count; place++) {
        const timed_place running = line_times_place(state, place);
        const call_frame function = trace_frame(agg->trace, running.frame);
        const uint32_t line = running.line, in_line = running.column;
        /* In a minified script a line alone says less than the function's own position. */
        const bool as_function = line == 0 || (in_line == 0 && line == function.line);
        positions[place].generated =
            as_function ? function : (call_frame){function.name, function.url, line, in_line};
    }
    if (!positions ||
        !source_maps_look_up(agg->trace, positions, count, &(dict){.pool = agg->pool}, NULL))
        return;
    for (uint32_t place = 0; place < count; place++) {
        const call_frame *where = position_shown(&positions[place]);
        const call_frame function = shown_frame(agg, line_times_place(state, place).frame);
        table_add(agg->out,
                  (cell[]){cell_text(function.name), cell_text(where->url),
                           cell_position(where->line), cell_number(state->times.items[place])});
    }
}

const analysis top_lines = {
    .command = "top",
    .name = "line",
    .summary = "sampled self time by source line",
    COLUMNS(columns),
    .sort_by = ROLE_SELF,
    .weigh_by = ROLE_SELF,
    .combine = COMBINE_SUM,
    FROM_LINE_TIMES,
    .on_end = finish,
};
