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

unsigned analysis_needs(const analysis *a, const analysis_options *options)
{
    unsigned needs = a->needs;
    for (const analysis *const *part = a->parts; part && *part; part++) {
        if (!(*part)->adds_custom_metrics)
            needs |= (*part)->needs;
        for (size_t i = 0; (*part)->adds_custom_metrics && i < options->metrics.count; i++)
            needs |= metric_is_of_counters(options->metrics.items[i].kind) ? NEED_COUNTERS
                                                                           : (*part)->needs;
    }
    return needs;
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

table *analysis_table(job *j, const analysis *a, const analysis_options *options,
                      const row_choice *choice)
{
    const size_t extra = a->adds_custom_metrics ? options->metrics.count : 0;
    if (extra == 0)
        return table_create(j, a->columns, a->column_count, choice);
    pool *p = pool_create(j, "rows");
    column *columns = POOL_ARRAY(p, column, a->column_count + extra);
    for (size_t i = 0; columns && i < a->column_count + extra; i++) {
        const custom_metric *metric =
            i < a->column_count ? NULL : &options->metrics.items[i - a->column_count];
        columns[i] = metric ? custom_metric_column(metric) : a->columns[i];
    }
    table *t = columns ? table_create(j, columns, a->column_count + extra, choice) : NULL;
    pool_destroy(p);
    return t;
}
