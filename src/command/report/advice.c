/* What the report makes of its own numbers: threads that it left out, reasons to distrust it, and
 * the commands to run next. */
#include "analysis/registry.h"
#include "base/shell.h"
#include "base/url.h"
#include "command/report/report.h"

enum { TRUNCATED_DEPTH = 255, MOST_OTHER_THREADS = 2 };

#define NOTABLE (50 * MS)

typedef struct {
    query *query;
    const total *totals;
    table *out;
    const cell *stat;
    bool single_file;
    buffer text;
} adviser;

static void say(adviser *a, const char *kind)
{
    table_add(a->out, (cell[]){cell_text(str_of(kind)), cell_text(buffer_str(&a->text))});
    a->text.len = 0;
}

static void caution(adviser *a, const char *text)
{
    buffer_add_str(&a->text, str_of(text));
    say(a, "caution");
}

static int64_t metric(const adviser *a, const char *name)
{
    return table_number(a->totals[REPORT_STAT].rows, a->stat, name);
}

/* Starts "hotspan COMMAND FILES SELECTORS", with the report's range unless another is given. */
static void start_command(adviser *a, const char *name, str within)
{
    const result *r = &a->query->result;
    buffer_printf(&a->text, "hotspan %s%s", name, r->rerun);
    if (within.len == 0 && r->range)
        within = str_of(r->range);
    if (within.len && buffer_add_str(&a->text, STR(" -r")))
        shell_add_word(&a->text, within);
}

static void suggest(adviser *a, const char *name, str within)
{
    start_command(a, name, within);
    say(a, "next");
}

/* Workers and iframes run the page's code too. Returns the busiest as PID:TID, or NULL. */
static const char *name_other_threads(adviser *a)
{
    table *threads = a->totals[REPORT_THREADS].rows;
    const selectors *chosen = &a->query->options.selectors;
    const char *busiest = NULL;
    int named = 0;
    if (!a->single_file || chosen->threads.count || chosen->processes.count ||
        table_row_count(a->query->result.threads) != 1)
        return NULL;
    table_cursor c = table_open(threads);
    for (const cell *row; named < MOST_OTHER_THREADS && (row = table_next(&c));) {
        const str name = table_text(threads, row, "name"), url = table_text(threads, row, "url");
        const bool is_frame = str_is(name, "CrRendererMain"),
                   is_worker = str_find(name, "Worker") && !str_find(name, "ThreadPool") &&
                               !str_find(name, "Tile") && !str_find(name, "Platform");
        if (table_number(threads, row, "main") || table_number(threads, row, "busy_us") < NOTABLE ||
            !(is_frame || is_worker || table_number(threads, row, "samples")))
            continue;
        const char *id = pool_printf(a->query->pool, "%s:%s", table_text(threads, row, "pid").ptr,
                                     table_text(threads, row, "tid").ptr);
        if (!id)
            break;
        busiest = busiest ? busiest : id;
        named++;
        buffer_printf(&a->text, "%s %.*s was busy for %s (-t %s)",
                      is_frame    ? "frame"
                      : is_worker ? "worker"
                                  : "thread",
                      STR_ARG(url.len ? url_short(url) : name),
                      format_time(table_number(threads, row, "busy_us")).text, id);
        say(a, "also");
    }
    table_close(&c);
    return busiest;
}

/* The heaviest of the rows that the section kept. */
static const cell *longest_row(adviser *a, report_section which)
{
    table *rows = a->totals[which].rows;
    const cell *longest = NULL;
    table_cursor c = table_open(rows);
    for (const cell *row; (row = table_next(&c));)
        if (!longest || table_number(rows, row, "dur_us") > table_number(rows, longest, "dur_us"))
            longest = table_copy_row(a->query->pool, rows, row);
    return longest;
}

static void name_painted_page(adviser *a)
{
    table *load = a->totals[REPORT_LOAD].rows;
    const bool has_paint = metric(a, "fcp_us") != UNKNOWN || metric(a, "lcp_us") != UNKNOWN;
    if (has_paint && table_row_count(load)) {
        buffer_printf(&a->text, "the paints are those of %s",
                      table_text(load, table_first_row(load), "url").ptr);
        say(a, "load");
    }
}

/* The last to start is the innermost. */
static void name_what_hung(adviser *a)
{
    table *open = a->totals[REPORT_UNFINISHED].rows;
    table_cursor c = table_open(open);
    for (const cell *row; (row = table_next(&c));) {
        if (c.rows_left)
            continue;
        buffer_printf(&a->text,
                      "the writer stopped inside %s, open since %s for %s: that is what hung",
                      table_text(open, row, "name").ptr,
                      format_moment(table_number(open, row, "start_us")).text,
                      format_time(table_number(open, row, "dur_us")).text);
        say(a, "caution");
    }
}

static void add_cautions(adviser *a, const cell *longest_task)
{
    const int64_t busy = metric(a, "busy_us"), cpu = metric(a, "cpu_us");
    const table *inputs = a->query->result.inputs;
    const cell *input = table_first_row(a->query->result.inputs);
    const bool is_chrome = str_is(table_text(inputs, input, "producer"), "Chrome");
    if (cpu != UNKNOWN && busy >= 2 * NOTABLE && cpu < busy / 10 * 7) {
        buffer_printf(
            &a->text,
            "%s of busy time was off the CPU: the machine was loaded, or the thread was blocked",
            format_percent(busy - cpu, busy).text);
        say(a, "caution");
    }
    if (str_starts(table_text(a->totals[REPORT_TASKS].rows, longest_task, "trigger"),
                   "profiler start-up"))
        caution(a, "the longest task is the recorder's own start-up, not the program's work");
    if (metric(a, "deepest_stack") >= TRUNCATED_DEPTH)
        caution(a, "stacks were truncated at about 255 frames, so the totals of outer callers are "
                   "too low");
    if (is_chrome && metric(a, "layouts") == UNKNOWN)
        caution(a, "no layout, GC or input was recorded: add the category devtools.timeline");
    if (is_chrome && metric(a, "long_tasks") == UNKNOWN)
        caution(a,
                "no tasks were recorded: add the category disabled-by-default-devtools.timeline");
    if ((is_chrome || str_is(table_text(inputs, input, "producer"), "Node")) &&
        a->totals[REPORT_TOP].used != &top_functions)
        caution(a, is_chrome ? "no samples, so no functions: add the category "
                               "disabled-by-default-v8.cpu_profiler"
                             : "no samples, so no functions: record with node --cpu-prof");
}

static void suggest_callers_of_hottest(adviser *a)
{
    table *top = a->totals[REPORT_TOP].rows;
    table_cursor c = table_open(top);
    const cell *row;
    while ((row = table_next(&c)) && table_text(top, row, "name").ptr[0] == '(')
        ;
    buffer exact = {.pool = a->query->pool};
    if (row && !a->query->options.selectors.focus && table_text(top, row, "name").len < 40) {
        buffer_add_char(&exact, '^');
        for (const char *p = table_text(top, row, "name").ptr; *p; p++)
            buffer_printf(&exact, strchr("\\^$.|?*+()[{", *p) ? "\\%c" : "%c", *p);
        buffer_add_char(&exact, '$');
        start_command(a, "tree --callers", STR(""));
        buffer_add_str(&a->text, STR(" --focus"));
        shell_add_word(&a->text, buffer_str(&exact));
        say(a, "next");
    }
    table_close(&c);
}

static void add_next_steps(adviser *a, const cell *longest_task, const char *other_thread)
{
    const result *r = &a->query->result;
    const str producer = table_text(r->inputs, table_first_row(r->inputs), "producer");
    const bool has_task = longest_task && a->single_file && !r->range;
    suggest(a, a->totals[REPORT_TOP].used == &top_spans ? "top" : "tree",
            has_task ? table_text(a->totals[REPORT_TASKS].rows, longest_task, "id") : STR(""));
    if (table_omitted(a->totals[REPORT_TASKS].rows))
        suggest(a, "list tasks", STR(""));
    if (other_thread) {
        start_command(a, "top", STR(""));
        buffer_add_str(&a->text, STR(" -t"));
        shell_add_word(&a->text, str_of(other_thread));
        say(a, "next");
    }
    if (str_is(producer, "clang") || str_is(producer, "tsc"))
        suggest(a, str_is(producer, "clang") ? "top --by arg:detail" : "top --by arg:path",
                STR(""));
    else if (a->totals[REPORT_TOP].used == &top_spans)
        suggest(a, "list events", STR(""));
    else if (!a->single_file)
        suggest(a, "stat", STR(""));
    else if (!longest_task && a->totals[REPORT_TOP].used == &top_functions)
        suggest_callers_of_hottest(a);
    else if (!longest_task && table_row_count(r->threads) > 1)
        suggest(a, "list threads", STR(""));
}

table *report_advice(query *q, const total totals[REPORT_SECTIONS])
{
    static const column columns[] = {{"kind", COLUMN_TEXT, MERGE_FIRST},
                                     {"text", COLUMN_TEXT, MERGE_FIRST}};
    adviser a = {q,
                 totals,
                 table_create(&q->job, columns, COUNT_OF(columns), NULL),
                 table_first_row(totals[REPORT_STAT].rows),
                 table_row_count(q->result.inputs) == 1,
                 {.pool = q->pool}};
    if (!a.out || !a.stat)
        return NULL;
    const cell *longest_task = longest_row(&a, REPORT_TASKS);
    const char *other_thread = name_other_threads(&a);
    if (a.single_file) {
        name_painted_page(&a);
        name_what_hung(&a);
        add_cautions(&a, longest_task);
    }
    if (table_row_count(totals[REPORT_TOP].rows))
        add_next_steps(&a, longest_task, other_thread);
    else
        suggest(&a, "list threads", STR(""));
    return a.out;
}
