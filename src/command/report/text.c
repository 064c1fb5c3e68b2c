/* The report as text: one screen, in which a line appears only if it has something to say. */
#include "render/text.h"
#include "base/dict.h"
#include "command/report/layouts.h"
#include "render/cells.h"

enum { MOST_LINES = 40, MOST_PROCESSES = 4 };

typedef struct {
    output *out;
    const result *result;
    table *stat;
    const cell *metrics; /* added up over the files */
    bool single_file;
    buffer line;
} report;

static int64_t metric(const report *r, const char *name)
{
    return table_number(r->stat, r->metrics, name);
}

static const cell *add_up_metrics(pool *p, table *stat)
{
    cell *sums = table_copy_row(p, stat, NULL);
    table_cursor c = table_open(stat);
    for (const cell *row; sums && (row = table_next(&c));)
        for (size_t i = 0; i < stat->column_count; i++)
            sums[i].number = stat->columns[i].merge == MERGE_SUM
                                 ? sum_known(sums[i].number, row[i].number)
                                 : max64(sums[i].number, row[i].number);
    table_close(&c);
    return sums;
}

static void end_line(report *r, const char *label)
{
    if (r->line.len)
        put_labelled(r->out, label, NULL, &r->line);
}

static short_text time_in(const table *t, const cell *row, const char *name)
{
    const int64_t time = table_number(t, row, name);
    return time == UNKNOWN ? (short_text){"?"} : format_time(time);
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static void put_range(report *r)
{
    const int64_t count = metric(r, "occurrences");
    add_fitted(&r->line, str_of(r->result->range), 44, false);
    buffer_printf(&r->line, ": %s", format_time(metric(r, "wall_us")).text);
    if (count > 1 && r->single_file)
        buffer_printf(&r->line, " in %s, median %s, longest %s", format_count(count).text,
                      format_time(metric(r, "median_occurrence_us")).text,
                      format_time(metric(r, "longest_occurrence_us")).text);
    end_line(r, "Range");
}

static void add_hottest_function(report *r)
{
    table *top = result_section(r->result, "top --by function");
    table_cursor c = top ? table_open(top) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));) {
        const str name = table_text(top, row, "name");
        if (name.ptr[0] != '(' || str_is(name, ANONYMOUS_NAME)) {
            buffer_printf(&r->line, "; the hottest function is %s", name.ptr);
            break;
        }
    }
    table_close(&c);
}

/* Says whether the range was waiting or work, and what work. */
static void put_account(report *r)
{
    table *account = result_section(r->result, "top --by activity");
    int64_t idle = 0, most = 0;
    char busiest[16] = "";
    table_cursor c = table_open(account);
    for (const cell *row; (row = table_next(&c));) {
        const str name = table_text(account, row, "name");
        const int64_t time = table_number(account, row, "self_us");
        if (time > 0)
            buffer_printf(&r->line, "%s%s %s", r->line.len ? " + " : "", name.ptr,
                          format_time(time).text);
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
        buffer_printf(&r->line, "mostly waiting: idle for %s",
                      format_percent(idle, account->whole).text);
        if (metric(r, "requests") > 0)
            buffer_printf(&r->line, ", with %s request%s open (list requests)",
                          format_count(metric(r, "requests")).text, plural(metric(r, "requests")));
    } else {
        buffer_printf(&r->line, "%s: %s for %s",
                      idle_percent > 30 ? "part waiting, part work" : "mostly work", busiest,
                      format_percent(most, account->whole).text);
        add_hottest_function(r);
    }
    end_line(r, "Verdict");
}

static void put_busy(report *r)
{
    static const char *const groups[] = {"scripting_us", "rendering_us", "painting_us",
                                         "loading_us",   "messaging_us", "system_us"};
    const int64_t busy = metric(r, "busy_us");
    buffer_add_str(&r->line, str_of(format_time(busy).text));
    if (metric(r, "cpu_us") != UNKNOWN)
        buffer_printf(&r->line, " (cpu %s)", format_time(metric(r, "cpu_us")).text);
    /* Outside a browser the few events that DevTools knows explain little. */
    int64_t explained = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        explained = sum_known(explained, metric(r, groups[i]));
    const bool has_groups = explained > busy / 4 * 3;
    if (!has_groups && busy > 0)
        buffer_printf(&r->line, ", %s of the time",
                      format_percent(busy, sum_capped(busy, metric(r, "idle_us"))).text);
    buffer_add_char(&r->line, ' ');
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (has_groups && scale_by(metric(r, groups[i]), 100, busy) > 0)
            buffer_printf(&r->line, "  %.*s %s", (int)strlen(groups[i]) - 3, groups[i],
                          format_percent(metric(r, groups[i]), busy).text);
    r->line.len = str_trim(buffer_str(&r->line)).len;
    end_line(r, "Busy");
}

static void put_timeline(report *r)
{
    table *buckets = result_section(r->result, "list timeline");
    if (!buckets || !r->single_file)
        return;
    /* With several threads, a full bar is the busiest bucket. */
    int64_t full = 0, end = 0;
    table_cursor c = table_open(buckets);
    for (const cell *row; (row = table_next(&c));)
        full = max64(full, max64(table_number(buckets, row, "busy_us"),
                                 table_number(buckets, row, "dur_us")));
    c = table_open(buckets);
    for (const cell *row; (row = table_next(&c));) {
        const int64_t start = table_number(buckets, row, "start_us");
        if (r->line.len == 0)
            buffer_printf(&r->line, "%s ", start ? format_moment(start).text : "0 s");
        buffer_printf(&r->line, "\xe2\x96%c",
                      (char)(0x81 + scale_by(table_number(buckets, row, "busy_us"), 7, full)));
        end = sum_capped(start, table_number(buckets, row, "dur_us"));
    }
    buffer_printf(&r->line, " %s", format_moment(end).text);
    end_line(r, "");
}

static void put_timings(report *r)
{
    table *t = result_section(r->result, "top --by timing");
    if (!t)
        return;
    table_cursor c = table_open(t);
    const char *label = "Timings";
    for (const cell *row; (row = table_next(&c)); label = "") {
        const int64_t count = table_number(t, row, "count");
        add_fitted(&r->line, table_text(t, row, "name"), 50, false);
        if (count > 1 && r->single_file)
            buffer_printf(&r->line, " x%s, median %s, longest", format_count(count).text,
                          time_in(t, row, "median_us").text);
        else if (count > 1)
            buffer_printf(&r->line, " x%s, longest", format_count(count).text);
        buffer_printf(&r->line, " %s", time_in(t, row, "max_us").text);
        if (c.rows_left == 0 && table_omitted(t))
            buffer_printf(&r->line, "   (%s more: top --by timing)",
                          format_count((int64_t)table_omitted(t)).text);
        end_line(r, label);
    }
}

static void put_task(report *r, const table *t, const cell *row)
{
    const int64_t dur = table_number(t, row, "dur_us"), gc = table_number(t, row, "gc_us");
    buffer_printf(&r->line, "  %-7s at %s %8s   ", table_text(t, row, "id").ptr,
                  format_moment(table_number(t, row, "start_us")).text, format_time(dur).text);
    add_fitted(&r->line, table_text(t, row, "trigger"), 28, false);
    if (table_text(t, row, "function").len) {
        buffer_add_str(&r->line, STR("   "));
        add_fitted(&r->line, table_text(t, row, "function"), 17, false);
        buffer_printf(&r->line, " %s",
                      format_percent(table_number(t, row, "function_us"), dur).text);
    }
    if (scale_by(gc, 100, dur) >= 10)
        buffer_printf(&r->line, ", gc %s", format_percent(gc, dur).text);
    r->line.len = (size_t)(str_end(str_trim(buffer_str(&r->line))) - buffer_str(&r->line).ptr);
    end_line(r, "");
}

static void put_tasks(report *r)
{
    table *t = result_section(r->result, "list tasks");
    if (metric(r, "long_tasks") > 0)
        buffer_printf(&r->line, "%s over 50 ms, blocking for %s",
                      format_count(metric(r, "long_tasks")).text,
                      format_time(metric(r, "blocking_us")).text);
    else if (metric(r, "longest_task_us") > 0)
        buffer_printf(&r->line, "none over 50 ms; the longest took %s",
                      format_time(metric(r, "longest_task_us")).text);
    end_line(r, "Tasks");
    table_cursor c = t && r->single_file ? table_open(t) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));)
        put_task(r, t, row);
}

static void put_input(report *r)
{
    table *t = result_section(r->result, "list inputs");
    table_cursor c = t ? table_open(t) : (table_cursor){0};
    for (const cell *row; r->line.len == 0 && (row = table_next(&c));)
        if (table_number(t, row, "dur_us") >= metric(r, "inp_us"))
            buffer_printf(&r->line, "worst %s (%s, %s) = delay %s + handlers %s + paint %s",
                          time_in(t, row, "dur_us").text, table_text(t, row, "id").ptr,
                          table_text(t, row, "type").ptr, time_in(t, row, "delay_us").text,
                          time_in(t, row, "processing_us").text,
                          time_in(t, row, "presentation_us").text);
    table_close(&c);
    end_line(r, "Input");
}

static void put_reflow(report *r)
{
    table *t = result_section(r->result, "list reflows");
    const cell *worst = t ? table_first_row(t) : NULL;
    if (metric(r, "reflows") <= 0)
        return;
    buffer_printf(&r->line, "%s forced styles and layouts, %s",
                  format_count(metric(r, "reflows")).text,
                  format_time(metric(r, "reflow_us")).text);
    if (worst && table_text(t, worst, "function").len) {
        buffer_printf(&r->line, "; %s from %s ", format_count(table_number(t, worst, "count")).text,
                      table_text(t, worst, "function").ptr);
        add_source_location(&r->line, t, worst);
    }
    end_line(r, "Reflow");
}

static void put_gc(report *r)
{
    const int64_t pauses = metric(r, "gc_pauses"), total = metric(r, "gc_us");
    if (pauses > 0)
        buffer_printf(&r->line, "%s pause%s, %s, longest %s", format_count(pauses).text,
                      plural(pauses), format_time(total).text,
                      format_time(metric(r, "longest_gc_us")).text);
    else if (total > 0)
        buffer_printf(&r->line, "%s in samples, %s of busy time", format_time(total).text,
                      format_percent(total, metric(r, "busy_us")).text);
    if (pauses > 1 && metric(r, "occurrences") <= 1)
        buffer_printf(&r->line, ", one every %s", format_time(metric(r, "wall_us") / pauses).text);
    end_line(r, "GC");
}

static void put_advice_of_kind(report *r, const char *kind, const char *label, const char *color)
{
    table *t = result_section(r->result, "report");
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));) {
        if (!str_is(table_text(t, row, "kind"), kind))
            continue;
        if (strcmp(kind, "next") == 0)
            put_command(r->out, label, table_text(t, row, "text"), &r->line);
        else if (buffer_set(&r->line, table_text(t, row, "text")))
            put_labelled(r->out, label, color, &r->line);
        label = "";
    }
}

static void put_page(report *r)
{
    static const char *const parts[][3] = {{"fcp_us", "FCP ", ""},
                                           {"lcp_us", "LCP ", ""},
                                           {"cls", "layout shift ", ""},
                                           {"dropped_frames", "", " dropped frame"},
                                           {"requests", "", " request"}};
    for (size_t i = 0; r->single_file && i < COUNT_OF(parts); i++) {
        const int index = table_column(r->stat, parts[i][0]);
        const cell value = r->metrics[index];
        if (cell_is_null(value) || value.number == 0)
            continue;
        buffer_printf(&r->line, "%s%s", r->line.len ? ", " : "", parts[i][1]);
        add_readable_cell(&r->line, &r->stat->columns[index], value);
        buffer_printf(&r->line, "%s%s", parts[i][2], parts[i][2][0] ? plural(value.number) : "");
    }
    end_line(r, "Page");
    put_advice_of_kind(r, "load", "", NULL);
}

/* Processes of one name, such as the renderers, count together. */
static void put_processes(report *r)
{
    table *t = result_section(r->result, "top --by process");
    dict names = {.pool = r->line.pool};
    int64_t busy[MOST_PROCESSES] = {0};
    table_cursor c = t ? table_open(t) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));) {
        const str name = table_text(t, row, "name");
        const uint32_t id = dict_add_str(&names, name.len ? name : table_text(t, row, "pid"));
        if (id < MOST_PROCESSES)
            busy[id] = sum_capped(busy[id], table_number(t, row, "busy_us"));
    }
    for (uint32_t id = 0; busy[1] > 0 && id < MOST_PROCESSES && busy[id] > 0; id++) {
        buffer_add_str(&r->line, id ? STR(", ") : STR(""));
        add_fitted(&r->line, dict_str(&names, id), 18, false);
        buffer_printf(&r->line, " %s", format_time(busy[id]).text);
    }
    end_line(r, "Process");
}

static void put_advice(report *r)
{
    put_advice_of_kind(r, "also", "Also", NULL);
    put_advice_of_kind(r, "caution", "Caution", YELLOW);
    put_advice_of_kind(r, "next", "Next", NULL);
}

static size_t count_lines(const output *out)
{
    size_t lines = 0;
    for (size_t i = 0; i < out->text.len; i++)
        lines += out->text.bytes[i] == '\n';
    return lines;
}

/* The table takes the lines that the findings leave, unless -n asked for more. */
static void put_top(report *r, size_t other_lines)
{
    const char *name = pool_printf(r->line.pool, "top --by %s", r->result->subject);
    table *t = name ? result_section(r->result, name) : NULL;
    grid g;
    if (!t || !grid_init(&g, r->line.pool, t, r->result, r->result->subject,
                         "self_us total_us count name url"))
        return;
    const size_t limit = t->choice.limit,
                 room =
                     MOST_LINES - min_size(other_lines + 3, MOST_LINES - 3) + (g.idle != UNKNOWN);
    if (!r->result->rows_were_chosen)
        t->choice.limit = min_size(limit, room);
    put(r->out, "\n");
    put_grid(r->out, &g, REPORT_WIDTH, NULL);
    put(r->out, "\n");
    t->choice.limit = limit;
}

void put_report_text(output *out, const result *outcome)
{
    pool *p = out->text.pool;
    output findings = {.text.pool = p, .color = out->color};
    report r = {&findings,
                outcome,
                result_section(outcome, "stat"),
                NULL,
                table_row_count(outcome->inputs) == 1,
                {.pool = p}};
    if (!(r.metrics = add_up_metrics(p, r.stat)))
        return;
    put_timings(&r);
    put_tasks(&r);
    put_input(&r);
    put_reflow(&r);
    put_gc(&r);
    put_page(&r);
    put_processes(&r);
    put_advice(&r);

    r.out = out;
    put_heading(out, outcome);
    if (outcome->range) {
        put_range(&r);
        put_account(&r);
    }
    put_busy(&r);
    put_timeline(&r);
    put_top(&r, count_lines(out) + count_lines(&findings));
    buffer_add_str(&out->text, buffer_str(&findings.text));
}
