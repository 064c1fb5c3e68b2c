/* The findings that put the report's numbers into words. Each appears only if it has something to
 * say. */
#include "base/dict.h"
#include "command/report/report.h"
#include "render/cells.h"

enum { MOST_PROCESSES = 4, HOTTEST_NAMED = 3 };

static void end_line(report *r, const char *label)
{
    findings_end(r->findings, label, FINDING_PLAIN, NULL);
}

static short_text time_in(cell time)
{
    return cell_is_null(time) ? (short_text){"?"} : format_time(time.number);
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static void say_range(report *r)
{
    const int64_t count = report_metric(r, STAT_OCCURRENCES);
    findings_add_name(r->findings, str_of(r->query->result.range), 44);
    buffer_printf(r->words, ": %s", format_time(report_metric(r, STAT_WALL)).text);
    if (count > 1 && r->single_file)
        buffer_printf(r->words, " in %s, median %s, longest %s", format_count(count).text,
                      format_time(report_metric(r, STAT_MEDIAN_OCCURRENCE)).text,
                      format_time(report_metric(r, STAT_LONGEST_OCCURRENCE)).text);
    end_line(r, "Range");
}

static void add_hottest_function(report *r)
{
    table *top = r->totals[REPORT_TOP].rows;
    if (r->totals[REPORT_TOP].kind != AS_ASKED)
        return;
    table_cursor c = table_open(top);
    for (const cell *row; (row = table_next(&c));) {
        const str name = role_text(top, row, ROLE_NAME);
        if (!names_a_state(name)) {
            buffer_printf(r->words, "; the hottest function is %s", name.ptr);
            break;
        }
    }
    table_close(&c);
}

/* Says whether the range was waiting or work, and what work. */
static void say_account(report *r)
{
    table *account = r->totals[REPORT_ACTIVITY].rows;
    int64_t idle = 0, most = 0;
    char busiest[16] = "";
    table_cursor c = table_open(account);
    for (const cell *row; (row = table_next(&c));) {
        const str name = role_text(account, row, ROLE_NAME);
        const int64_t time = role_number(account, row, ROLE_SELF);
        if (time > 0)
            buffer_printf(r->words, "%s%s %s", findings_have_begun(r->findings) ? " + " : "",
                          name.ptr, format_time(time).text);
        if (str_is(name, "idle")) {
            idle = time;
        } else if (time > most && name.len < sizeof busiest) {
            most = time;
            memcpy(busiest, name.ptr, name.len + 1);
        }
    }
    end_line(r, "Account");
    if (account->whole == 0)
        return;
    const int64_t idle_percent = scale_by(idle, 100, account->whole);
    if (idle_percent >= 70) {
        buffer_printf(r->words, "mostly waiting: idle for %s",
                      format_percent(idle, account->whole).text);
        if (report_metric(r, STAT_REQUESTS) > 0)
            buffer_printf(r->words, ", with %s request%s open (list requests)",
                          format_count(report_metric(r, STAT_REQUESTS)).text,
                          plural(report_metric(r, STAT_REQUESTS)));
    } else {
        buffer_printf(r->words, "%s: %s for %s",
                      idle_percent > 30 ? "part waiting, part work" : "mostly work", busiest,
                      format_percent(most, account->whole).text);
        add_hottest_function(r);
    }
    end_line(r, "Verdict");
}

static void say_busy(report *r)
{
    static const stat_column groups[] = {STAT_SCRIPTING, STAT_RENDERING, STAT_PAINTING,
                                         STAT_LOADING,   STAT_MESSAGING, STAT_SYSTEM};
    const int64_t busy = report_metric(r, STAT_BUSY);
    buffer_add_str(r->words, str_of(format_time(busy).text));
    if (report_metric(r, STAT_CPU) != UNKNOWN)
        buffer_printf(r->words, " (cpu %s)", format_time(report_metric(r, STAT_CPU)).text);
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
    end_line(r, "Busy");
}

static void say_timeline(report *r)
{
    table *buckets = r->totals[REPORT_TIMELINE].rows;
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
    table *t = r->totals[REPORT_TIMINGS].rows;
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));) {
        const int64_t count = role_number(t, row, ROLE_COUNT);
        findings_add_name(r->findings, role_text(t, row, ROLE_NAME), 50);
        if (count > 1 && r->single_file)
            buffer_printf(r->words, " x%s, median %s, longest", format_count(count).text,
                          time_in(row[TIMING_MEDIAN]).text);
        else if (count > 1)
            buffer_printf(r->words, " x%s, longest", format_count(count).text);
        buffer_printf(r->words, " %s", time_in(row[TIMING_MAX]).text);
        if (c.rows_left == 0 && table_omitted(t))
            buffer_printf(r->words, "   (%s more: top --by timing)",
                          format_count((int64_t)table_omitted(t)).text);
        end_line(r, "Timings");
    }
}

static void say_task(report *r, const cell *row)
{
    const int64_t dur = row[TASK_DUR].number, gc = row[TASK_GC].number;
    buffer_printf(r->words, "%-7s at %s %8s   ", text_of(row[TASK_ID]).ptr,
                  format_moment(row[TASK_START].number).text, format_time(dur).text);
    findings_add_name(r->findings, text_of(row[TASK_TRIGGER]), 28);
    if (text_of(row[TASK_FUNCTION]).len) {
        buffer_add_str(r->words, STR("   "));
        findings_add_name(r->findings, text_of(row[TASK_FUNCTION]), 17);
        buffer_printf(r->words, " %s", format_percent(row[TASK_FUNCTION_TIME].number, dur).text);
    }
    if (scale_by(gc, 100, dur) >= 10)
        buffer_printf(r->words, ", gc %s", format_percent(gc, dur).text);
    findings_end(r->findings, NULL, FINDING_DETAIL, NULL);
}

static void say_tasks(report *r)
{
    table *t = r->totals[REPORT_TASKS].rows;
    if (report_metric(r, STAT_LONG_TASKS) > 0)
        buffer_printf(r->words, "%s over 50 ms, blocking for %s",
                      format_count(report_metric(r, STAT_LONG_TASKS)).text,
                      format_time(report_metric(r, STAT_BLOCKING)).text);
    else if (report_metric(r, STAT_LONGEST_TASK) > 0)
        buffer_printf(r->words, "none over 50 ms; the longest took %s",
                      format_time(report_metric(r, STAT_LONGEST_TASK)).text);
    end_line(r, "Tasks");
    table_cursor c = r->single_file ? table_open(t) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));)
        say_task(r, row);
}

static void say_input(report *r)
{
    table *t = r->totals[REPORT_INPUTS].rows;
    table_cursor c = table_open(t);
    for (const cell *row; !findings_have_begun(r->findings) && (row = table_next(&c));)
        if (role_number(t, row, ROLE_DURATION) >= report_metric(r, STAT_INP))
            buffer_printf(r->words, "worst %s (%s, %s) = delay %s + handlers %s + paint %s",
                          time_in(row[INTERACTION_DUR]).text, role_text(t, row, ROLE_ID).ptr,
                          text_of(row[INTERACTION_TYPE]).ptr, time_in(row[INTERACTION_DELAY]).text,
                          time_in(row[INTERACTION_PROCESSING]).text,
                          time_in(row[INTERACTION_PRESENTATION]).text);
    table_close(&c);
    end_line(r, "Input");
}

static void say_reflow(report *r)
{
    table *t = r->totals[REPORT_REFLOWS].rows;
    const cell *worst = table_first_row(t);
    if (report_metric(r, STAT_REFLOWS) <= 0)
        return;
    buffer_printf(r->words, "%s forced styles and layouts, %s",
                  format_count(report_metric(r, STAT_REFLOWS)).text,
                  format_time(report_metric(r, STAT_REFLOW)).text);
    if (worst && role_text(t, worst, ROLE_FUNCTION).len) {
        buffer_printf(r->words, "; %s from %s ",
                      format_count(role_number(t, worst, ROLE_COUNT)).text,
                      role_text(t, worst, ROLE_FUNCTION).ptr);
        add_source_location(r->words, t, worst);
    }
    end_line(r, "Reflow");
}

static void say_gc(report *r)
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
    end_line(r, "GC");
}

static void say_page(report *r)
{
    static const struct {
        stat_column which;
        const char *before, *noun;
    } parts[] = {{STAT_FCP, "FCP "},
                 {STAT_LCP, "LCP "},
                 {STAT_CLS, "layout shift "},
                 {STAT_DROPPED_FRAMES, "", "dropped frame"},
                 {STAT_REQUESTS, "", "request"}};
    for (size_t i = 0; r->single_file && i < COUNT_OF(parts); i++) {
        const cell value = r->metrics[parts[i].which];
        if (cell_is_null(value) || value.number == 0)
            continue;
        buffer_printf(r->words, "%s%s", findings_have_begun(r->findings) ? ", " : "",
                      parts[i].before);
        add_readable_cell(r->words, &stat_columns[parts[i].which], value);
        if (parts[i].noun)
            buffer_printf(r->words, " %s%s", parts[i].noun, plural(value.number));
    }
    end_line(r, "Page");
    table *load = r->totals[REPORT_LOAD].rows;
    const bool has_paint =
        report_metric(r, STAT_FCP) != UNKNOWN || report_metric(r, STAT_LCP) != UNKNOWN;
    if (r->single_file && has_paint && table_row_count(load)) {
        buffer_printf(r->words, "the paints are those of %s",
                      role_text(load, table_first_row(load), ROLE_URL).ptr);
        findings_end(r->findings, NULL, FINDING_PLAIN, KIND_LOAD);
    }
}

/* Processes of one name, such as the renderers, count together. */
static void say_processes(report *r)
{
    table *t = r->totals[REPORT_PROCESSES].rows;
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
    end_line(r, "Process");
}

/* In HTML, the table of functions may lie below the first screen. */
static void say_hottest(report *r)
{
    table *t = r->totals[REPORT_HTML_TOP].rows;
    int named = 0;
    table_cursor c = table_open(t);
    for (const cell *row; named < HOTTEST_NAMED && (row = table_next(&c));) {
        const str name = role_text(t, row, ROLE_NAME);
        const int64_t self = role_number(t, row, ROLE_SELF);
        if (self <= 0 || str_is(name, IDLE_NAME) || str_is(name, PROGRAM_NAME) ||
            str_is(name, GC_NAME))
            continue;
        buffer_add_str(r->words, named++ ? STR(", ") : STR(""));
        findings_add_name(r->findings, name, 32);
        buffer_printf(r->words, " %s", format_time(self).text);
    }
    table_close(&c);
    end_line(r, "Hottest");
}

void report_add_findings(report *r)
{
    if (r->query->result.range) {
        say_range(r);
        say_account(r);
    }
    say_busy(r);
    say_timeline(r);
    if (r->query->options.for_html)
        say_hottest(r);
    r->findings->opening_count = r->findings->all.count;
    say_timings(r);
    say_tasks(r);
    say_input(r);
    say_reflow(r);
    say_gc(r);
    say_page(r);
    say_processes(r);
    report_add_advice(r);
}
