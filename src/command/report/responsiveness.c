/* The findings on what kept the thread from responding: long tasks, slow inputs, forced layout and
 * collections. */
#include "analysis/timings.h"
#include "command/report/report.h"
#include "command/report/row_function.h"
#include "render/cells.h"

enum { NOTABLE_GC = 10, NAMED_ROUTES = 3 };

static void add_what_filled(report *r, const cell *task)
{
    const int64_t dur = task[TASK_DUR].number;
    const bool has_timing = task[TASK_TIMING_TIME].number >= scale_by(dur, FILLS_A_TASK, 100);
    if (function_explains_row(r->summed[REPORT_TASKS].rows, task)) {
        buffer_add_str(r->words, STR("   "));
        report_add_function(r, function_of_row(r->summed[REPORT_TASKS].rows, task),
                            text_of(task[TASK_CALLER]));
        buffer_printf(r->words, " %s", format_percent(task[TASK_FUNCTION_TIME].number, dur).text);
    } else if (has_timing || text_of(task[TASK_SUBTREE]).len) {
        const cell time = task[has_timing ? TASK_TIMING_TIME : TASK_SUBTREE_TIME];
        buffer_printf(r->words, "   %s %s ", format_percent(time.number, dur).text,
                      has_timing ? "in" : "under");
        findings_add_name(r->findings, text_of(task[has_timing ? TASK_TIMING : TASK_SUBTREE]), 0);
    }
    if (scale_by(task[TASK_GC].number, 100, dur) >= NOTABLE_GC)
        buffer_printf(r->words, ", gc %s", format_percent(task[TASK_GC].number, dur).text);
}

static void add_recorder_time(report *r, cell time)
{
    if (time.number > 0)
        buffer_printf(r->words, "; %s of it is the recorder's start-up",
                      format_time(time.number).text);
}

static void say_task(report *r, const cell *task)
{
    const bool is_sampled = !cell_is_null(task[TASK_ENTRY]);
    const str trigger = text_of(task[is_sampled ? TASK_ENTRY : TASK_TRIGGER]);
    buffer_printf(r->words, "%-7s at %s %8s   ", text_of(task[TASK_ID]).ptr,
                  format_moment(task[TASK_START].number).text,
                  format_time(task[TASK_DUR].number).text);
    findings_add_name(r->findings,
                      trigger.len  ? trigger
                      : is_sampled ? STR("work outside JavaScript")
                                   : STR("unnamed work of the browser"),
                      36);
    add_what_filled(r, task);
    add_recorder_time(r, task[TASK_RECORDER]);
    if (task[TASK_IS_START_UP].number)
        buffer_add_str(r->words, STR("; start-up"));
    findings_end(r->findings, NULL, FINDING_DETAIL, NULL);
}

void say_routes(report *r)
{
    table *t = r->summed[REPORT_ROUTES].rows;
    table_cursor c = table_open_first(t, r->query->result.rows_were_chosen ? 0 : NAMED_ROUTES);
    for (const cell *row; (row = table_next(&c));) {
        findings_add_name(r->findings, text_of(row[TIMING_NAME]), 0);
        buffer_printf(r->words, " x%s, median %s, p95 %s",
                      format_count(row[TIMING_COUNT].number).text, time_in(row[TIMING_MEDIAN]).text,
                      time_in(row[table_column(t, "p95_us")]).text);
        if (!cell_is_null(row[ROUTE_IDLE]) && row[TIMING_TOTAL].number > 0)
            buffer_printf(r->words, ", idle %s",
                          format_percent(row[ROUTE_IDLE].number, row[TIMING_TOTAL].number).text);
        report_end_line(r, "Routes");
    }
}

void say_tasks(report *r)
{
    table *t = r->summed[REPORT_TASKS].rows;
    const bool is_script = report_metric(r, STAT_LAYOUTS) == UNKNOWN && t->offered == 0 &&
                           report_metric(r, STAT_LONGEST_TASK) > report_metric(r, STAT_WALL) / 2;
    if (is_script)
        return;
    if (report_metric(r, STAT_LONG_TASKS) == UNKNOWN && t->offered)
        buffer_printf(r->words,
                      "%s over 50 ms, guessed from samples; hotspan record keeps the real ones",
                      format_count((int64_t)t->offered).text);
    else if (report_metric(r, STAT_LONG_TASKS) > 0)
        buffer_printf(r->words, "%s over 50 ms, blocking for %s",
                      format_count(report_metric(r, STAT_LONG_TASKS)).text,
                      format_time(report_metric(r, STAT_BLOCKING)).text);
    else if (report_metric(r, STAT_LONGEST_TASK) > 0)
        buffer_printf(r->words, "none over 50 ms; the longest took %s",
                      format_time(report_metric(r, STAT_LONGEST_TASK)).text);
    report_end_line(r, "Tasks");
    table_cursor c = r->single_file ? table_open(t) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));)
        say_task(r, row);
}

void say_input(report *r)
{
    const cell *row = report_longest_row(r, REPORT_INPUTS);
    if (!row)
        return;
    buffer_printf(r->words, "worst %s (%s, %s) = delay %s + handlers %s + paint %s",
                  time_in(row[INTERACTION_DUR]).text, text_of(row[INTERACTION_ID]).ptr,
                  text_of(row[INTERACTION_TYPE]).ptr, time_in(row[INTERACTION_DELAY]).text,
                  time_in(row[INTERACTION_PROCESSING]).text,
                  time_in(row[INTERACTION_PRESENTATION]).text);
    add_recorder_time(r, row[INTERACTION_RECORDER]);
    report_end_line(r, "Input");
}

void say_reflow(report *r)
{
    table *t = r->summed[REPORT_REFLOWS].rows;
    const cell *worst = table_first_row(t);
    if (report_metric(r, STAT_REFLOWS) <= 0)
        return;
    buffer_printf(r->words, "%s forced %s, %s", format_count(report_metric(r, STAT_REFLOWS)).text,
                  report_metric(r, STAT_REFLOWS) == 1 ? "style or layout" : "styles and layouts",
                  format_time(report_metric(r, STAT_REFLOW)).text);
    if (worst && role_text(t, worst, ROLE_FUNCTION).len) {
        buffer_printf(r->words, "; %s from ", format_count(role_number(t, worst, ROLE_COUNT)).text);
        findings_add_function(r->findings, function_of_row(t, worst));
        buffer_add_char(r->words, ' ');
        add_source_location(r->words, t, worst);
    }
    report_end_line(r, "Reflow");
}

void say_gc(report *r)
{
    const int64_t pauses = report_metric(r, STAT_GC_PAUSES), time = report_metric(r, STAT_GC);
    if (pauses > 0)
        buffer_printf(r->words, "%s pause%s, %s, longest %s", format_count(pauses).text,
                      plural(pauses), format_time(time).text,
                      format_time(report_metric(r, STAT_LONGEST_GC)).text);
    else if (time > 0)
        buffer_printf(r->words, "%s in samples, %s of busy time", format_time(time).text,
                      format_percent(time, report_metric(r, STAT_BUSY)).text);
    if (pauses > 1 && report_metric(r, STAT_OCCURRENCES) <= 1)
        buffer_printf(r->words, ", one every %s",
                      format_time(report_metric(r, STAT_WALL) / pauses).text);
    report_end_line(r, "GC");
}
