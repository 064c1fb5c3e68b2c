#include "render/run_words.h"

#include "base/statistics.h"
#include "render/cells.h"

static void add_count(buffer *out, uint64_t count, const char *one, const char *many)
{
    buffer_printf(out, "%s %s", format_count((int64_t)count).text, count == 1 ? one : many);
}

static void describe_side(buffer *out, const run_census *side)
{
    static const struct {
        const char *one, *many;
    } units[] = {
        [RUN_IS_FILE] = {"file", "files, each a run"},
        [RUN_IS_PROCESS] = {"Node process", "Node processes"},
        [RUN_IS_BUILD] = {"build", "builds"},
        [RUN_IS_FOLDER] = {"folder", "folders"},
        [RUN_IS_ALL] = {"run", "runs"},
        [RUN_IS_MIXED] = {"run", "runs of mixed kinds"},
    };
    add_count(out, side->runs, units[side->unit].one, units[side->unit].many);
    if (side->unit != RUN_IS_FILE && buffer_add_str(out, STR(" in ")))
        add_count(out, side->files, "file", "files");
}

void describe_runs(buffer *out, const result *r)
{
    if (r->runs.runs == 0)
        return;
    describe_side(out, &r->runs);
    if (r->base_runs.runs && buffer_add_str(out, STR("; base: ")))
        describe_side(out, &r->base_runs);
    buffer_printf(out, " (--runs %s)", r->runs.grouping);
}

bool diff_was_tested(const result *r)
{
    return r->runs.runs >= FEWEST_RUNS_TO_TEST && r->base_runs.runs >= FEWEST_RUNS_TO_TEST;
}

bool metric_really_changed(const result *r, const char *metric)
{
    table *changes = result_section(r, METRICS_SECTION);
    bool real = false;
    if (!changes)
        return false;
    table_cursor c = table_open(changes);
    for (const cell *row; (row = table_next(&c));)
        real |= str_is(row[CHANGE_METRIC].text, metric) && row[CHANGE_NOISE].number == 0;
    return real;
}

void describe_changed_metrics(buffer *out, const result *r)
{
    table *changes = result_section(r, METRICS_SECTION);
    if (!changes || !diff_was_tested(r))
        return;
    size_t count = 0;
    table_cursor c = table_open(changes);
    for (const cell *row; (row = table_next(&c));) {
        const column metric = {row[CHANGE_METRIC].text.ptr};
        if (row[CHANGE_NOISE].number == 0)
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
        add_count(out, r->real_changes, "row", "rows");
    else
        buffer_add_str(out, STR("No row"));
    buffer_add_str(out,
                   STR(" changed by more than noise. A change marked as noise could be chance."));
}
