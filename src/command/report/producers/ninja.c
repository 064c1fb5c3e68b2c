/* The report on Ninja's log. That of the compiler's traces beside it follows. */
#include "analysis/build/steps.h"
#include "command/report/producers/producer.h"
#include "query/ninja_logs.h"
#include "render/grid.h"
#include "runs/logged_builds.h"

enum { STEPS, TOTALS };

static const producer_section sections[] = {
    [STEPS] = {"Steps", "list steps --sort weighted", 20, ~GRID_BIT(STEP_LIST_PATH)},
    [TOTALS] = {NULL, "list steps", .needs_all_rows = true, .analysis = &step_totals,
                .is_internal = true},
};

static void say_how_much_ran(report *r)
{
    logged_build all = {0};
    int64_t logs = 0;
    table_cursor c = table_open(r->query->result.inputs);
    for (const cell *row; (row = table_next(&c));) {
        if (!input_is_log(row))
            continue;
        logs++;
        all.steps += row[INPUT_EVENTS].number;
        all.logged_steps = sum_known(all.logged_steps, row[INPUT_LOGGED_STEPS].number);
    }
    describe_steps_run(r->words, all);
    buffer_add_str(r->words, STR(" ran"));
    if (logs > 1)
        buffer_printf(r->words, ", in %s logs", format_count(logs).text);
}

/* It explains why the compiler's time can exceed the build's. */
static void say_stale_traces(report *r)
{
    table_cursor c = table_open(r->query->result.warnings);
    for (const cell *row; (row = table_next(&c));) {
        if (!str_is(row[WARNING_CODE].text, warning_describe(WARN_STALE_TRACE)->code))
            continue;
        buffer_add_str(r->words, row[WARNING_MESSAGE].text);
        findings_end(r->findings, "Caution", FINDING_CAUTION, KIND_CAUTION);
        table_close(&c);
        return;
    }
}

static void say(report *r, table *const *rows)
{
    const int64_t wall = producer_sum(rows[TOTALS], STEP_TOTAL_WALL),
                  work = producer_sum(rows[TOTALS], STEP_TOTAL_WORK);
    int64_t most = 0;
    table_cursor c = table_open(rows[TOTALS]);
    for (const cell *row; (row = table_next(&c));)
        most = max64(most, row[STEP_TOTAL_MOST_AT_ONCE].number);
    buffer_printf(r->words, "%s; ", format_time(wall).text);
    say_how_much_ran(r);
    if (wall > 0 && work > 0)
        buffer_printf(r->words, "; %s of work, %.1f at once, and at most %s",
                      format_time(work).text, (double)work / (double)wall, format_count(most).text);
    producer_end_line(r, "Build");
    say_stale_traces(r);
}

const producer ninja_producer = {PRODUCER_NINJA, SECTIONS(sections), say};
