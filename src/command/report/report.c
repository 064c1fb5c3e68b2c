#include "command/report/report.h"

#include "analysis/registry.h"
#include "command/commands.h"
#include "command/report/html_panels.h"
#include "command/report/layouts.h"

static void report_totals(const query *q, const range_spec *within, total totals[REPORT_SECTIONS])
{
    /* What fits on one screen. (idle) takes one of the rows of `top`. */
    static const struct {
        const analysis *analysis;
        size_t rows;
    } sections[REPORT_SECTIONS] = {
        [REPORT_STAT] = {&stat_row, 0},           [REPORT_ACTIVITY] = {&top_activities, 0},
        [REPORT_TIMELINE] = {&list_timeline, 0},  [REPORT_TOP] = {&top_functions, 11},
        [REPORT_TIMINGS] = {&top_timings, 2},     [REPORT_TASKS] = {&list_tasks, 3},
        [REPORT_INPUTS] = {&list_inputs, 1},      [REPORT_REFLOWS] = {&list_reflows, 1},
        [REPORT_PROCESSES] = {&top_processes, 0}, [REPORT_THREADS] = {&list_threads, 32},
        [REPORT_LOAD] = {&painted_page, 0},       [REPORT_UNFINISHED] = {&unfinished_slices, 0},
    };
    const options *o = &q->options;
    /* A page has its own, longer lists. */
    const bool by_user = o->rows != UNKNOWN && !o->for_html;
    for (size_t i = 0; i < REPORT_SECTIONS; i++)
        totals[i] = total_of(sections[i].analysis, within,
                             sections[i].rows && by_user ? (size_t)o->rows : sections[i].rows);
    totals[REPORT_TOP].question.choice.name = o->name;
    totals[REPORT_TOP].question.choice.min = totals[REPORT_TASKS].question.choice.min =
        max64(o->analysis.min, 0);
}

static bool report_finish(query *q, total totals[REPORT_SECTIONS])
{
    for (size_t i = 0; i <= REPORT_THREADS; i++) {
        const analysis *a = totals[i].used;
        const char *name =
            i == REPORT_STAT ? a->command
                             : pool_printf(q->pool, "%s %s%s", a->command,
                                           strcmp(a->command, "top") == 0 ? "--by " : "", a->name);
        if (table_row_count(totals[i].rows) && !query_add_section(q, name, totals[i].rows))
            return false;
    }

    q->result.subject = totals[REPORT_TOP].used->name;
    return query_add_section(q, "report", report_advice(q, totals));
}

static bool run_report_for_page(query *q, const range_spec *within)
{
    static const struct {
        const char *section;
        const analysis *analysis;
        size_t rows;
    } more[] = {
        {"page top", &top_functions, 1000}, {"page tree", &sample_tree, 12000},
        {"page tasks", &list_tasks, 20},    {"page inputs", &list_inputs, 10},
        {"page timings", &top_timings, 20},
    };
    total totals[REPORT_SECTIONS + COUNT_OF(more)];
    report_totals(q, within, totals);
    for (size_t i = 0; i < COUNT_OF(more); i++)
        totals[REPORT_SECTIONS + i] = total_of(more[i].analysis, within, more[i].rows);
    totals[REPORT_SECTIONS].question.choice.name = q->options.name;
    totals[REPORT_SECTIONS].question.choice.min = max64(q->options.analysis.min, 0);
    page_views *views = POOL_NEW(q->pool, page_views);
    plan asked = {.query = q};
    if (!views || !page_views_ask(views, &asked) || !totals_run(asked, totals, COUNT_OF(totals)) ||
        !report_finish(q, totals))
        return false;
    for (size_t i = 0; i < COUNT_OF(more); i++)
        if (!query_add_section(q, more[i].section, totals[REPORT_SECTIONS + i].rows))
            return false;
    return page_views_add_sections(views, q);
}

static bool run_report(query *q)
{
    const range_spec *within;
    total totals[REPORT_SECTIONS];
    if (!query_single_range(q, &within))
        return false;
    if (q->options.for_html)
        return run_report_for_page(q, within);
    report_totals(q, within, totals);
    return totals_run((plan){.query = q}, totals, REPORT_SECTIONS) && report_finish(q, totals);
}

const command report_command = {
    .name = "report",
    .usage = "FILE...",
    .summary = "one screen: what happened, what was slow, what to run next (the default)",
    .examples = "hotspan trace.json.gz\n"
                "hotspan app.cpuprofile\n"
                "hotspan trace.json.gz -o report.html\n"
                "hotspan trace.json.gz -r shop/willPriceCart..shop/didPriceCart\n",
    .run = run_report,
    .layouts = {[FORMAT_TEXT] = {put_report_text}, [FORMAT_HTML] = {put_report_html}},
};
