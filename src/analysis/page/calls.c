/* list calls and list handlers: slow entries into JavaScript. */
#include "analysis/registry.h"

#define SLOW_CALL (10 * MS)
#define SLOW_HANDLER (50 * MS)

static const column call_columns[] = {
    PATH_COLUMN,
    START_COLUMN,
    DUR_COLUMN,
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"function", COLUMN_TEXT, MERGE_FIRST, ROLE_FUNCTION},
    {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_FIRST, ROLE_LINE},
    {"column", COLUMN_INTEGER, MERGE_FIRST, ROLE_COLUMN},
};

static void add_call(aggregator *agg, const slice *s)
{
    if (!s->in_range || !passes_threshold(agg, s->end - s->start, SLOW_CALL))
        return;
    const call_frame f = called_frame(agg, slice_of(s).label, detail_of(s).frame);
    const bool is_script =
        str_is(trace_label_name(agg->trace, slice_of(s).label), "EvaluateScript");
    table_add(agg->out, (cell[]){path_cell(agg), start_cell(agg, s->start),
                                 cell_number(s->end - s->start), label_cell(agg, slice_of(s).label),
                                 is_script ? NULL_CELL : cell_text(f.name), cell_text(f.url),
                                 cell_position(f.line), cell_position(f.column)});
}

const analysis list_calls = {
    IN_TIME_ORDER,
    .name = "calls",
    .order = ROWS_SORTED_BY_THREAD,
    .summary = "FunctionCall and EvaluateScript over 10 ms, with their source",
    .recorded_by = "the category devtools.timeline",
    COLUMNS(call_columns),
    .needs = NEED_SLICES | NEED_CALLS,
    .features = HAS_FUNCTIONS,
    .slice_classes = IS_CALL,
    .reach = LOOKS_IN_RANGE,
    .on_slice = add_call,
};

static const column handler_columns[] = {
    PATH_COLUMN, START_COLUMN, DUR_COLUMN, {"type", COLUMN_TEXT, MERGE_FIRST, ROLE_TRIGGER}};

static void add_handler(aggregator *agg, const slice *s)
{
    const uint32_t type = detail_of(s).text;
    if (s->in_range && passes_threshold(agg, s->end - s->start, SLOW_HANDLER))
        table_add(
            agg->out,
            (cell[]){path_cell(agg), start_cell(agg, s->start), cell_number(s->end - s->start),
                     type == NO_ID ? NULL_CELL : cell_text(dict_str(&agg->trace->texts, type))});
}

const analysis list_handlers = {
    IN_TIME_ORDER,
    .name = "handlers",
    .order = ROWS_SORTED_BY_THREAD,
    .summary = "event handlers over 50 ms",
    .recorded_by = "the category devtools.timeline",
    COLUMNS(handler_columns),
    .needs = NEED_SLICES | NEED_HANDLERS,
    .slice_classes = IS_HANDLER,
    .reach = LOOKS_IN_RANGE,
    .on_slice = add_handler,
};
