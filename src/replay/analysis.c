#include "replay/analysis.h"

call_frame shown_frame(const analysis_run *run, uint32_t frame)
{
    if (frame == NO_ID)
        return (call_frame){.url = STR("")};
    return stack_frame(run->view->selection->stacks, trace_shown_frame(run->trace, frame));
}

call_frame called_frame(const analysis_run *run, text_ref label, uint32_t frame)
{
    return frame != NO_ID && str_is(trace_label_name(run->trace, label), "EvaluateScript")
               ? trace_frame(run->trace, frame)
               : shown_frame(run, frame);
}

spool_cursor open_lane(analysis_run *run, shared_lane lane)
{
    return trace_read(run->trace, run->pool, lane);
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
