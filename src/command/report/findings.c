/* The order of the report's findings, and those that any trace has. Each appears only if it has
 * something to say. */
#include "base/dict.h"
#include "command/report/allocations.h"
#include "command/report/producers/producer_report.h"
#include "command/report/tracks.h"
#include "render/cells.h"

enum { MOST_PROCESSES = 4, HOTTEST_NAMED = 3 };

void report_call_minor(report *r)
{
    (void)VEC_PUSH(r->query->pool, r->minor, r->findings->all.count - 1);
}

void report_add_function(report *r, call_frame function, str caller)
{
    findings_add_function(r->findings, function);
    if (caller.len && buffer_add_str(r->words, STR(" from ")))
        findings_add_name(r->findings, caller, 0);
    else if (str_is(function.name, ANONYMOUS_NAME) && function.url.len &&
             buffer_add_char(r->words, ' '))
        add_frame_location(r->words, function);
}

const cell *report_longest_row(report *r, report_section which)
{
    table *rows = r->summed[which].rows;
    const cell *longest = NULL;
    table_cursor c = table_open(rows);
    for (const cell *row; (row = table_next(&c));)
        if (!longest || row_own_length(rows, row) > row_own_length(rows, longest))
            longest = table_copy_row(r->query->pool, rows, row);
    return longest;
}

/* Node gives the CPU time of its slices, and much of its work lies in none. */
int64_t report_cpu_time(const report *r)
{
    return count_producers(r->query->result.inputs).files[PRODUCER_NODE]
               ? UNKNOWN
               : report_metric(r, STAT_CPU);
}

bool report_has_node_worker(const report *r, int64_t least_busy)
{
    bool found = false;
    table_cursor c = table_open(r->summed[REPORT_THREADS].rows);
    for (const cell *row; !found && (row = table_next(&c));)
        found = thread_is_node_worker(text_of(row[THREAD_NAME])) &&
                row[THREAD_BUSY].number >= least_busy;
    table_close(&c);
    return found;
}

static void say_range(report *r)
{
    const int64_t count = report_metric(r, STAT_OCCURRENCES);
    findings_add_name(r->findings, str_of(r->query->result.range), 0);
    buffer_printf(r->words, ": %s", format_time(report_metric(r, STAT_WALL)).text);
    if (count > 1 && r->single_file)
        buffer_printf(r->words, " in %s, median %s, longest %s", format_count(count).text,
                      format_time(report_metric(r, STAT_MEDIAN_OCCURRENCE)).text,
                      format_time(report_metric(r, STAT_LONGEST_OCCURRENCE)).text);
    if (!r->single_file && report_has_node_worker(r, 0))
        buffer_printf(r->words, ", summed over %s threads",
                      format_count((int64_t)table_row_count(r->query->result.threads)).text);
    report_end_line(r, "Range");
}

static void say_busy(report *r)
{
    static const stat_column groups[] = {STAT_SCRIPTING, STAT_RENDERING, STAT_PAINTING,
                                         STAT_LOADING,   STAT_MESSAGING, STAT_SYSTEM};
    const int64_t busy = report_metric(r, STAT_BUSY);
    buffer_add_str(r->words, str_of(format_time(busy).text));
    if (report_cpu_time(r) != UNKNOWN)
        buffer_printf(r->words, " (cpu %s)", format_time(report_cpu_time(r)).text);
    /* Outside a browser the few events that DevTools knows explain little. */
    int64_t explained = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        explained = sum_known(explained, report_metric(r, groups[i]));
    const bool has_groups = explained > busy / 4 * 3;
    if (!has_groups && busy > 0)
        buffer_printf(r->words, ", %s of the time",
                      format_percent(busy, sum_capped(busy, report_metric(r, STAT_IDLE))).text);
    const char *gap = "   ";
    for (size_t i = 0; has_groups && i < COUNT_OF(groups); i++) {
        if (scale_by(report_metric(r, groups[i]), 100, busy) <= 0)
            continue;
        buffer_printf(r->words, "%s%.*s %s", gap, STR_ARG(column_title(&stat_columns[groups[i]])),
                      format_percent(report_metric(r, groups[i]), busy).text);
        gap = "  ";
    }
    report_end_line(r, "Busy");
}

static void say_timeline(report *r)
{
    table *buckets = r->summed[REPORT_TIMELINE].rows;
    if (!table_row_count(buckets) || !r->single_file)
        return;
    /* With several threads, a full bar is the busiest bucket. */
    int64_t full = 0, end = 0;
    table_cursor c = table_open(buckets);
    for (const cell *row; (row = table_next(&c));)
        full = max64(full, max64(role_number(buckets, row, ROLE_BUSY),
                                 role_number(buckets, row, ROLE_DURATION)));
    c = table_open(buckets);
    for (const cell *row; (row = table_next(&c));) {
        const int64_t start = role_number(buckets, row, ROLE_START);
        if (!findings_have_begun(r->findings))
            buffer_printf(r->words, "%s ", start ? format_moment(start).text : "0 s");
        buffer_printf(r->words, "\xe2\x96%c",
                      (char)(0x81 + scale_by(role_number(buckets, row, ROLE_BUSY), 7, full)));
        end = sum_capped(start, role_number(buckets, row, ROLE_DURATION));
    }
    buffer_printf(r->words, " %s", format_moment(end).text);
    findings_end(r->findings, NULL, FINDING_SPARKLINE, NULL);
}

static void say_timings(report *r)
{
    table *t = r->summed[REPORT_TIMINGS].rows;
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));) {
        const int64_t count = role_number(t, row, ROLE_COUNT);
        findings_add_name(r->findings, role_text(t, row, ROLE_NAME), 0);
        if (count > 1 && r->single_file)
            buffer_printf(r->words, " x%s, median %s, longest", format_count(count).text,
                          time_in(row[TIMING_MEDIAN]).text);
        else if (count > 1)
            buffer_printf(r->words, " x%s, longest", format_count(count).text);
        buffer_printf(r->words, " %s", time_in(row[TIMING_MAX]).text);
        if (c.rows_left == 0 && table_omitted(t))
            buffer_printf(r->words, "   (%s more: top --by timing)",
                          format_count((int64_t)table_omitted(t)).text);
        report_end_line(r, "Timings");
    }
}

/* Processes of one name, such as the renderers, count together. */
static void say_processes(report *r)
{
    table *t = r->summed[REPORT_PROCESSES].rows;
    dict names = {.pool = r->query->pool};
    int64_t busy[MOST_PROCESSES] = {0};
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));) {
        const str name = role_text(t, row, ROLE_NAME);
        const uint32_t id = dict_add_str(&names, name.len ? name : role_text(t, row, ROLE_PID));
        if (id < MOST_PROCESSES)
            busy[id] = sum_capped(busy[id], role_number(t, row, ROLE_BUSY));
    }
    for (uint32_t id = 0; busy[1] > 0 && id < MOST_PROCESSES && busy[id] > 0; id++) {
        buffer_add_str(r->words, id ? STR(", ") : STR(""));
        findings_add_name(r->findings, dict_str(&names, id), 18);
        buffer_printf(r->words, " %s", format_time(busy[id]).text);
    }
    if (!findings_have_begun(r->findings))
        return;
    report_end_line(r, "Process");
    report_call_minor(r);
}

/* In HTML, the table of functions may lie below the first screen. */
static void say_hottest(report *r)
{
    table *t = r->summed[REPORT_RANKING].rows;
    int named = 0;
    table_cursor c = table_open(t);
    for (const cell *row; named < HOTTEST_NAMED && (row = table_next(&c));) {
        const int64_t self = role_number(t, row, ROLE_SELF);
        if (self <= 0 || !report_can_blame(t, row))
            continue;
        buffer_add_str(r->words, named++ ? STR(", ") : STR(""));
        report_add_function(r, table_frame(t, row), role_text(t, row, ROLE_CALLER));
        buffer_printf(r->words, " %s", format_time(self).text);
    }
    table_close(&c);
    report_end_line(r, "Hottest");
}

static void add_findings_of_producer(report *r)
{
    if (r->query->result.range)
        say_range(r);
    producer_report_say(r);
    say_tracks(r);
    r->findings->opening_count = r->findings->all.count;
    report_add_advice(r);
}

void report_add_findings(report *r)
{
    if (!report_has_general_findings(r)) {
        add_findings_of_producer(r);
        return;
    }
    if (r->query->result.range) {
        say_range(r);
        say_verdict(r);
    }
    say_busy(r);
    say_timeline(r);
    if (has_room_for(&r->query->options, ROOM_FOR_CHARTS))
        say_hottest(r);
    if (r->of_producer)
        producer_report_say(r);
    r->findings->opening_count = r->findings->all.count;
    say_tracks(r);
    say_timings(r);
    say_routes(r);
    say_tasks(r);
    say_input(r);
    if (!r->query->result.range)
        say_waits(r);
    say_reflow(r);
    say_gc(r);
    say_who_allocates(r);
    if (r->single_file) {
        say_growth(r);
        say_page(r);
        say_load(r);
        say_shift(r);
        say_style(r);
    }
    say_processes(r);
    report_add_advice(r);
}
