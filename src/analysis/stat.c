/* stat: one row of metrics, put together from those that its parts found. */
#include "analysis/registry.h"

#define TIME(name)                                                                                 \
    {                                                                                              \
        name "_us", COLUMN_TIME, MERGE_SUM                                                         \
    }
#define PEAK(name)                                                                                 \
    {                                                                                              \
        name "_us", COLUMN_TIME, MERGE_MAX                                                         \
    }
#define COUNT(name)                                                                                \
    {                                                                                              \
        name, COLUMN_INTEGER, MERGE_SUM                                                            \
    }

static const column columns[] = {
    PATH_COLUMN,
    {"range", COLUMN_TEXT, MERGE_FIRST, ROLE_RANGE},
    TIME("wall"),
    TIME("busy"),
    TIME("idle"),
    TIME("cpu"),
    TIME("scripting"),
    TIME("rendering"),
    TIME("painting"),
    TIME("loading"),
    TIME("messaging"),
    TIME("system"),
    COUNT("long_tasks"),
    PEAK("longest_task"),
    TIME("blocking"),
    COUNT("gc_pauses"),
    TIME("gc"),
    PEAK("longest_gc"),
    COUNT("layouts"),
    COUNT("reflows"),
    TIME("reflow"),
    PEAK("inp"),
    {"cls", COLUMN_REAL, MERGE_MAX},
    PEAK("fcp"),
    PEAK("lcp"),
    COUNT("dropped_frames"),
    COUNT("requests"),
    COUNT("occurrences"),
    PEAK("median_occurrence"),
    PEAK("longest_occurrence"),
    {"deepest_stack", COLUMN_INTEGER, MERGE_MAX},
};

static const analysis *const parts[] = {&activity_totals, &task_totals, &gc_totals,
                                        &layout_totals,   &page_totals, &stack_depth,
                                        &custom_totals,   NULL};

static void finish(analysis_run *run)
{
    const view *v = run->view;
    table *out = run->out;
    cell *row = table_copy_row(run->pool, out, NULL);
    if (!row)
        return;
    for (size_t part = 0; parts[part]; part++) {
        table *from = run->parts[part]->out;
        const cell *values = table_first_row(from);
        for (size_t i = 0; values && i < from->column_count; i++)
            row[table_column(out, from->columns[i].name)] = values[i];
    }
    row[table_column(out, "path")] = path_cell(run);

    if (v->range_text) {
        row[table_column(out, "range")] = cell_text(str_of(v->range_text));
        row[table_column(out, "occurrences")] = cell_number((int64_t)v->occurrences.count);
        row[table_column(out, "median_occurrence_us")] = cell_number(v->occurrences.median);
        row[table_column(out, "longest_occurrence_us")] = cell_number(v->occurrences.longest);
    }
    table_add(out, row);
}

const analysis stat_row = {
    .command = "stat",
    .name = "",
    COLUMNS(columns),
    .adds_custom_metrics = true,
    .weight = "wall_us",
    .parts = parts,
    .on_end = finish,
};
