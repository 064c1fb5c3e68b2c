/* stat: one row of metrics, put together from those that its components found. */
#include "analysis/page/frames.h"
#include "analysis/page/recorder.h"
#include "analysis/registry.h"
#include "table/unit.h"

const column stat_columns[STAT_COLUMNS] = {
    [STAT_PATH] = PATH_COLUMN,
    [STAT_RANGE] = {"range", COLUMN_TEXT, MERGE_FIRST, ROLE_RANGE},
    [STAT_WALL] = {"wall_us", COLUMN_TIME, MERGE_SUM, ROLE_DURATION},
    [STAT_BUSY] = {"busy_us", COLUMN_TIME, MERGE_SUM, ROLE_BUSY},
    [STAT_IDLE] = {"idle_us", COLUMN_TIME, MERGE_SUM},
    [STAT_CPU] = {"cpu_us", COLUMN_TIME, MERGE_SUM},
    [STAT_SCRIPTING] = {"scripting_us", COLUMN_TIME, MERGE_SUM},
    [STAT_RENDERING] = {"rendering_us", COLUMN_TIME, MERGE_SUM},
    [STAT_PAINTING] = {"painting_us", COLUMN_TIME, MERGE_SUM},
    [STAT_LOADING] = {"loading_us", COLUMN_TIME, MERGE_SUM},
    [STAT_MESSAGING] = {"messaging_us", COLUMN_TIME, MERGE_SUM},
    [STAT_SYSTEM] = {"system_us", COLUMN_TIME, MERGE_SUM},
    [STAT_LONG_TASKS] = {"long_tasks", COLUMN_INTEGER, MERGE_SUM},
    [STAT_LONGEST_TASK] = {"longest_task_us", COLUMN_TIME, MERGE_MAX},
    [STAT_BLOCKING] = {"blocking_us", COLUMN_TIME, MERGE_SUM},
    [STAT_GC_PAUSES] = {"gc_pauses", COLUMN_INTEGER, MERGE_SUM},
    [STAT_GC] = {"gc_us", COLUMN_TIME, MERGE_SUM},
    [STAT_LONGEST_GC] = {"longest_gc_us", COLUMN_TIME, MERGE_MAX},
    [STAT_LAYOUTS] = {"layouts", COLUMN_INTEGER, MERGE_SUM},
    [STAT_REFLOWS] = {"reflows", COLUMN_INTEGER, MERGE_SUM},
    [STAT_REFLOW] = {"reflow_us", COLUMN_TIME, MERGE_SUM},
    [STAT_INP] = {"inp_us", COLUMN_TIME, MERGE_MAX},
    [STAT_CLS] = {"cls", COLUMN_REAL, MERGE_MAX},
    [STAT_FCP] = {"fcp_us", COLUMN_TIME, MERGE_MAX},
    [STAT_LCP] = {"lcp_us", COLUMN_TIME, MERGE_MAX},
    [STAT_DROPPED_FRAMES] = {"dropped_frames", COLUMN_INTEGER, MERGE_SUM},
    [STAT_REQUESTS] = {"requests", COLUMN_INTEGER, MERGE_SUM},
    [STAT_OCCURRENCES] = {"occurrences", COLUMN_INTEGER, MERGE_SUM},
    [STAT_MEDIAN_OCCURRENCE] = {"median_occurrence_us", COLUMN_TIME, MERGE_MAX},
    [STAT_LONGEST_OCCURRENCE] = {"longest_occurrence_us", COLUMN_TIME, MERGE_MAX},
    [STAT_DEEPEST_STACK] = {"deepest_stack", COLUMN_INTEGER, MERGE_MAX},
    [STAT_PARTIAL_FRAMES] = {"partial_frames", COLUMN_INTEGER, MERGE_SUM, ROLE_ADDED_METRIC},
    [STAT_ACTIVE] = {"active_us", COLUMN_TIME, MERGE_SUM, ROLE_ADDED_METRIC},
    [STAT_RECORDER] = {"recorder_us", COLUMN_TIME, MERGE_SUM, ROLE_ADDED_METRIC},
    [STAT_ALLOCATED] = {ALLOCATED_COLUMN_NAME, COLUMN_BYTES, MERGE_SUM, ROLE_ADDED_METRIC},
};

static const analysis *const components[] = {&activity_totals,     &task_totals,  &gc_totals,
                                             &layout_totals,       &page_totals,  &stack_depth,
                                             &partial_frame_total, &active_total, &recorder_total,
                                             &custom_totals,       NULL};

/* A heap profile's clock counts bytes, so it has no other metric of its own. */
static void keep_bytes(const aggregator *agg, cell *row)
{
    const cell allocated = cell_number(max64(0, row[STAT_BUSY].number));
    for (size_t i = STAT_WALL; i < STAT_COLUMNS; i++)
        if (i != STAT_DEEPEST_STACK)
            row[i] = i == STAT_ALLOCATED ? allocated : NULL_CELL;
    for (size_t i = 0; i < agg->options->metrics.count; i++)
        if (!(agg->options->metrics.items[i].kind == METRIC_SELF ||
              agg->options->metrics.items[i].kind == METRIC_TOTAL))
            row[STAT_COLUMNS + i] = NULL_CELL;
}

static void finish(aggregator *agg)
{
    const view *v = agg->view;
    table *out = agg->out;
    cell *row = table_copy_row(agg->pool, out, NULL);
    if (!row)
        return;
    for (size_t component = 0; components[component]; component++) {
        table *from = agg->components[component]->out;
        const cell *values = table_first_row(from);
        for (size_t i = 0; values && i < from->column_count; i++)
            row[components[component]->first_column + i] = values[i];
    }
    row[STAT_PATH] = path_cell(agg);
    if (v->selection->chosen_count <= 1)
        row[STAT_ACTIVE] = row[STAT_BUSY];
    if (agg->trace->facts.format == FORMAT_HEAPPROFILE)
        keep_bytes(agg, row);
    if (v->range_text)
        row[STAT_RANGE] = cell_text(str_of(v->range_text));
    if (v->range_text && !v->occurrences.are_borrowed) {
        row[STAT_OCCURRENCES] = cell_number((int64_t)v->occurrences.count);
        row[STAT_MEDIAN_OCCURRENCE] = cell_number(v->occurrences.median);
        row[STAT_LONGEST_OCCURRENCE] = cell_number(v->occurrences.longest);
    }
    table_add(out, row);
}

const analysis stat_row = {
    .id = "stat_row",
    .command = "stat",
    .name = "",
    COLUMNS(stat_columns),
    .is_metrics = true,
    .adds_custom_metrics = true,
    .weigh_by = ROLE_DURATION,
    .components = components,
    .on_end = finish,
};
