#include "replay/analysis.h"

#include "trace/span_lanes.h"

call_frame shown_frame(const aggregator *agg, uint32_t frame)
{
    if (frame == NO_ID)
        return (call_frame){.url = STR("")};
    return stack_frame(agg->view->selection->stacks, trace_shown_frame(agg->trace, frame));
}

call_frame called_frame(const aggregator *agg, text_ref label, uint32_t frame)
{
    return frame != NO_ID && str_is(trace_label_name(agg->trace, label), "EvaluateScript")
               ? trace_frame(agg->trace, frame)
               : shown_frame(agg, frame);
}

spool_cursor open_lane(aggregator *agg, shared_lane lane)
{
    return trace_read(agg->trace, agg->pool, lane);
}

static const char *column_name(const analysis *a, column_role role)
{
    for (size_t i = 0; role != NO_COLUMN_ROLE && i < a->column_count; i++)
        if (a->columns[i].role == role)
            return a->columns[i].name;
    return NULL;
}

row_choice analysis_order(const analysis *a)
{
    return (row_choice){.sort = column_name(a, a->sort_by), .weight = column_name(a, a->weigh_by)};
}

const record *next_async_span(spool_cursor *spans)
{
    const record *r = spool_cursor_next(spans);
    while (r && span_is_of_time_stamp(r))
        r = spool_cursor_next(spans);
    return r;
}
