#include "command/diff/noise.h"

#include "analysis/columns.h"
#include "command/diff/layouts.h"
#include "render/cells.h"
#include "statistics/statistics.h"

bool diff_was_tested(const result *r)
{
    return r->runs.runs >= FEWEST_RUNS_TO_TEST && r->base_runs.runs >= FEWEST_RUNS_TO_TEST;
}

bool metric_change_is_noise(const result *r, const char *metric)
{
    table *changes = result_section(r, DIFF_METRICS);
    bool real = false;
    table_cursor c = table_open(changes);
    for (const cell *row; (row = table_next(&c));)
        real |= str_is(row[CHANGE_METRIC].text, metric) && row[CHANGE_NOISE].number == 0;
    return diff_was_tested(r) && !real;
}

void describe_changed_metrics(buffer *out, const result *r)
{
    table *changes = result_section(r, DIFF_METRICS);
    if (!diff_was_tested(r))
        return;
    size_t count = 0;
    int64_t base_busy = UNKNOWN, new_busy = UNKNOWN;
    table_cursor c = table_open(changes);
    for (const cell *row; (row = table_next(&c));) {
        const column metric = {row[CHANGE_METRIC].text.ptr};
        if (strcmp(metric.name, stat_columns[STAT_BUSY].name) == 0) {
            base_busy = row[CHANGE_BASE].number;
            new_busy = row[CHANGE_NEW].number;
        }
        const bool repeats_busy = strcmp(metric.name, stat_columns[STAT_ACTIVE].name) == 0 &&
                                  row[CHANGE_BASE].number == base_busy &&
                                  row[CHANGE_NEW].number == new_busy;
        if (row[CHANGE_NOISE].number == 0 && !repeats_busy)
            buffer_printf(out, "%s%.*s", count++ ? ", " : "", STR_ARG(column_title(&metric)));
    }
    if (count == 0)
        buffer_add_str(out, STR("none"));
}

void describe_noise(buffer *out, const result *r)
{
    if (!diff_was_tested(r)) {
        buffer_printf(out,
                      "With %s a side, hotspan cannot tell a change from noise: compare folders of "
                      "%d runs or more.",
                      r->runs.runs == 1 || r->base_runs.runs == 1 ? "one run" : "so few runs",
                      FEWEST_RUNS_TO_TEST);
        return;
    }
    if (r->real_changes)
        buffer_printf(out, "%s row%s", format_count((int64_t)r->real_changes).text,
                      r->real_changes == 1 ? "" : "s");
    else
        buffer_add_str(out, STR("No row"));
    buffer_add_str(out,
                   STR(" changed by more than noise. A change marked as noise could be chance."));
}
