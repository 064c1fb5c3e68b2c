/* What the report makes of its own numbers: threads that it left out, reasons to distrust it, and
 * the commands to run next. */
#include "analysis/page/page_load.h"
#include "analysis/samples/native.h"
#include "analysis/samples/stack_depth.h"
#include "base/shell.h"
#include "command/report/report.h"
#include "command/report/source.h"
#include "command/report/thread_kinds.h"
#include "command/report/tracks.h"
#include "names/url.h"
#include "query/ninja_logs.h"
#include "table/frame_kind.h"

enum { MOST_OTHER_THREADS = 2 };

#define NOTABLE (50 * MS)

/* Adds the words so far, and then `text`, as a caution. */
static void caution(report *r, const char *text)
{
    buffer_add_str(r->words, str_of(text));
    findings_end(r->findings, "Caution", FINDING_CAUTION, KIND_CAUTION);
}

static void end_command(report *r)
{
    findings_end(r->findings, "Next", FINDING_COMMAND, KIND_NEXT);
}

/* A producer's sources are for its report alone. Other commands would warn of the flag. */
static void add_files_and_selectors(const report *r, buffer *out)
{
    const str all = str_of(r->query->result.rerun);
    const char *folder = r->of_producer ? r->query->options.maps_dir : NULL;
    buffer maps = {.pool = out->pool};
    const char *at =
        folder && buffer_add_str(&maps, STR(" --maps")) && shell_add_word(&maps, str_of(folder))
            ? str_find_last(all, buffer_str(&maps).ptr)
            : NULL;
    buffer_add_str(out, at ? str_between(all.ptr, at) : all);
    if (at)
        buffer_add_str(out, str_between(at + maps.len, str_end(all)));
}

void report_add_command(const report *r, buffer *out, const char *words, str within)
{
    const result *outcome = &r->query->result;
    buffer_printf(out, "hotspan %s", words);
    add_files_and_selectors(r, out);
    if (within.len == 0 && outcome->range)
        within = str_of(outcome->range);
    if (within.len && buffer_add_str(out, STR(" -r")))
        shell_add_word(out, within);
}

static void suggest(report *r, const char *name, str within)
{
    report_add_command(r, r->words, name, within);
    end_command(r);
}

/* Chrome draws parts of its own window, such as the address bar's pop-up, in such a process. */
static bool is_browsers_own_page(const report *r, const cell *thread)
{
    const cell *page = table_first_row(r->query->result.threads);
    return str_starts(text_of(thread[THREAD_PROCESS]), "WebUI ") && page &&
           !str_equal(text_of(thread[THREAD_PID]), text_of(page[CHOSEN_PID]));
}

/* Workers and iframes run the page's code too. Returns the busiest as PID:TID, or NULL. */
static const char *name_other_threads(report *r)
{
    table *threads = r->summed[REPORT_THREADS].rows;
    const selectors *chosen = &r->query->options.selectors;
    const char *busiest = NULL;
    int named = 0;
    if (chosen->threads.count || chosen->processes.count ||
        table_row_count(r->query->result.threads) != 1)
        return NULL;
    table_cursor c = table_open(threads);
    for (const cell *row; named < MOST_OTHER_THREADS && (row = table_next(&c));) {
        const str name = text_of(row[THREAD_NAME]), url = text_of(row[THREAD_URL]);
        const bool is_frame = thread_row_is_frame(row), is_worker = thread_row_is_worker(row);
        if (row[THREAD_MAIN].number || thread_is_node_worker(name) ||
            row[THREAD_BUSY].number < NOTABLE || !thread_row_runs_scripts(row) ||
            is_browsers_own_page(r, row))
            continue;
        const char *id = pool_printf(r->query->pool, "%s:%s", text_of(row[THREAD_PID]).ptr,
                                     text_of(row[THREAD_TID]).ptr);
        if (!id)
            break;
        busiest = busiest ? busiest : id;
        named++;
        buffer_printf(r->words, "%s %.*s was busy for %s (-t %s)",
                      is_frame    ? "frame"
                      : is_worker ? "worker"
                                  : "thread",
                      STR_ARG(url.len ? url_short(url) : name),
                      format_time(row[THREAD_BUSY].number).text, id);
        findings_end(r->findings, "Also", FINDING_PLAIN, KIND_ALSO);
        if (named > 1)
            report_call_minor(r);
    }
    table_close(&c);
    return busiest;
}

/* The profiles of one Node program are added up, so the functions above may be any thread's.
 * Returns the one to look at as PID:TID, or NULL. */
static const char *name_threads_of_program(report *r)
{
    table *threads = r->summed[REPORT_THREADS].rows;
    const char *busiest = NULL;
    int named = 0;
    table_cursor c = report_has_node_worker(r, NOTABLE) ? table_open(threads) : (table_cursor){0};
    for (const cell *row; named <= MOST_OTHER_THREADS && (row = table_next(&c)); named++) {
        const char *id = pool_printf(r->query->pool, "%s:%s", text_of(row[THREAD_PID]).ptr,
                                     text_of(row[THREAD_TID]).ptr);
        busiest = busiest ? busiest : id;
        buffer_printf(r->words, "%s%s %s was busy for %s", named ? ", " : "",
                      text_of(row[THREAD_NAME]).ptr, id ? id : "",
                      format_time(row[THREAD_BUSY].number).text);
    }
    table_close(&c);
    if (named)
        findings_end(r->findings, "Also", FINDING_PLAIN, KIND_ALSO);
    /* A further -t would add to the user's, and not narrow it. */
    return r->query->options.selectors.threads.count ? NULL : busiest;
}

/* The last to start is the innermost, but one that had only just begun says nothing. */
static void name_what_hung(report *r)
{
    table *open = r->summed[REPORT_UNFINISHED].rows;
    const cell *innermost = NULL;
    table_cursor c = table_open(open);
    for (const cell *row; (row = table_next(&c));)
        if (!innermost || role_number(open, row, ROLE_DURATION) > 0) {
            pool_free(open->pool, (void *)innermost);
            innermost = table_copy_row(open->pool, open, row);
        }
    if (!innermost)
        return;
    buffer_printf(r->words, "the recording stopped inside %s, open since %s for %s: ",
                  role_text(open, innermost, ROLE_NAME).ptr,
                  format_moment(role_number(open, innermost, ROLE_START)).text,
                  format_time(role_number(open, innermost, ROLE_DURATION)).text);
    caution(r, "it hung, or was still at work");
}

static void caution_of_load(report *r)
{
    const int64_t busy = report_metric(r, STAT_BUSY), cpu = report_cpu_time(r);
    if (cpu == UNKNOWN || busy < 2 * NOTABLE || cpu >= busy / 10 * 7)
        return;
    buffer_printf(r->words,
                  "%s of busy time was off the CPU: ", format_percent(busy - cpu, busy).text);
    caution(r, "the machine was loaded, or the thread was blocked");
}

static void add_cautions(report *r)
{
    const producer_id writer = producer_named(input_text(r->query->result.inputs, INPUT_PRODUCER));
    const bool is_chrome = writer == PRODUCER_CHROME;
    if (report_metric(r, STAT_RECORDER) > LONG_TASK) {
        buffer_printf(r->words, "the recorder's own start-up took %s; ",
                      format_time(report_metric(r, STAT_RECORDER)).text);
        caution(r, "it counts in every length and total");
    }
    if (report_metric(r, STAT_DEEPEST_STACK) >= TRUNCATED_DEPTH)
        caution(r, "stacks were truncated at about 255 frames, so the totals of outer callers are "
                   "too low");
    /* A track has neither tasks nor samples, whatever was recorded. */
    if (r->query->options.selectors.tracks.count)
        return;
    if (is_chrome && report_metric(r, STAT_LAYOUTS) == UNKNOWN &&
        report_metric(r, STAT_REQUESTS) <= 0)
        caution(r, "no layout, GC or input was recorded: add the category devtools.timeline");
    if (is_chrome && report_metric(r, STAT_LONG_TASKS) == UNKNOWN)
        caution(r,
                "no tasks were recorded: add the category disabled-by-default-devtools.timeline");
    if ((is_chrome || writer == PRODUCER_NODE) && r->summed[REPORT_RANKING].kind != AS_ASKED)
        caution(r, is_chrome ? "no samples, so no functions: add the category "
                               "disabled-by-default-v8.cpu_profiler"
                             : "no samples, so no functions: record with node --cpu-prof");
}

static void suggest_callers_of_hottest(report *r)
{
    table *top = r->summed[REPORT_RANKING].rows;
    table_cursor c = table_open(top);
    const cell *row = table_next(&c);
    while (row &&
           (str_starts(role_text(top, row, ROLE_NAME), "(") || kind_is_event(row[NATIVE_KIND])))
        row = table_next(&c);
    if (row && !r->query->options.selectors.focus && role_text(top, row, ROLE_NAME).len < 40) {
        report_add_command(r, r->words, "tree --callers", STR(""));
        buffer_add_str(r->words, STR(" --focus"));
        add_exact_pattern(r->words, role_text(top, row, ROLE_NAME));
        end_command(r);
    }
    table_close(&c);
}

static void suggest_tree(report *r, const cell *task)
{
    const bool has_browser_work =
        r->summed[REPORT_RANKING].kind == AS_ASKED && report_metric(r, STAT_LAYOUTS) != UNKNOWN;
    const cell *whole = table_first_row(r->summed[REPORT_LIBRARIES].rows);
    const str libraries = task ? text_of(task[TASK_HIDE]) : whole ? text_of(whole[0]) : STR("");
    report_add_command(r, r->words, has_browser_work ? "tree --native" : "tree",
                       task ? text_of(task[TASK_ID]) : STR(""));
    if (libraries.len && !r->query->options.selectors.hide &&
        buffer_add_str(r->words, STR(" --hide")))
        shell_add_word(r->words, libraries);
    end_command(r);
}

static void suggest_path_to_lcp(report *r, int64_t number)
{
    buffer within = {.pool = r->query->pool};
    if (range_spec_write_name(&within, STR("lcp"), (uint64_t)number))
        suggest(r, "list path", buffer_str(&within));
}

static void suggest_path(report *r)
{
    const table *path = r->summed[REPORT_PATH].rows;
    const cell *load = table_first_row(r->summed[REPORT_LOAD].rows);
    if (path && table_row_count(path))
        suggest(r, "list path", STR(""));
    else if (r->is_mostly_idle && table_row_count(r->summed[REPORT_WAITS].rows))
        suggest(r, "list waits", STR(""));
    else if (!path && r->single_file && load && !cell_is_null(load[LOAD_NUMBER]))
        suggest_path_to_lcp(r, load[LOAD_NUMBER].number);
}

static void add_next_steps(report *r, const cell *longest_task, const char *other_thread)
{
    const result *outcome = &r->query->result;
    const bool has_task = longest_task && r->single_file && !outcome->range;
    suggest_path(r);
    if (count_producers(outcome->inputs).files[PRODUCER_NINJA] == table_row_count(outcome->inputs))
        suggest(r, "list steps", STR(""));
    else if (r->summed[REPORT_RANKING].kind == BY_SPANS)
        suggest(r, "top", has_task ? text_of(longest_task[TASK_ID]) : STR(""));
    else
        suggest_tree(r, has_task ? longest_task : NULL);
    suggest_annotate(r, r->summed[REPORT_URL_TRAITS].rows);
    if (table_row_count(r->summed[REPORT_ROUTES].rows))
        suggest(r, "top --by route --percentiles", STR(""));
    if (table_omitted(r->summed[REPORT_TASKS].rows)) {
        suggest(r, "list tasks", STR(""));
        report_call_minor(r);
    }
    if (other_thread) {
        report_add_command(r, r->words, "top", STR(""));
        buffer_add_str(r->words, STR(" -t"));
        shell_add_word(r->words, str_of(other_thread));
        end_command(r);
        report_call_minor(r);
    }
    if (r->of_producer)
        return;
    if (r->summed[REPORT_RANKING].kind == BY_SPANS)
        suggest(r, "list events", STR(""));
    else if (!r->single_file)
        suggest(r, other_thread ? "list threads" : "stat", STR(""));
    else if (!longest_task && r->summed[REPORT_RANKING].kind == AS_ASKED)
        suggest_callers_of_hottest(r);
    else if (!longest_task && table_row_count(outcome->threads) > 1)
        suggest(r, "list threads", STR(""));
}

/* A server's start-up holds up no request. */
static const cell *task_to_look_at(report *r)
{
    table *tasks = r->summed[REPORT_TASKS].rows;
    const cell *longest = report_longest_row(r, REPORT_TASKS), *other = NULL;
    if (!longest || !longest[TASK_IS_START_UP].number)
        return longest;
    table_cursor c = table_open(tasks);
    for (const cell *row; (row = table_next(&c));)
        if (!row[TASK_IS_START_UP].number &&
            (!other || row[TASK_DUR].number > other[TASK_DUR].number))
            other = table_copy_row(r->query->pool, tasks, row);
    return other;
}

void report_add_advice(report *r)
{
    const cell *longest_task = task_to_look_at(r);
    const char *other_thread = r->of_producer   ? NULL
                               : r->single_file ? name_other_threads(r)
                                                : name_threads_of_program(r);
    const table *inputs = r->query->result.inputs;
    if (r->single_file)
        name_what_hung(r);
    /* Among files of several kinds, only some may give their CPU time. */
    if (r->single_file ||
        count_producers(r->query->result.inputs).files[PRODUCER_CHROME] == table_row_count(inputs))
        caution_of_load(r);
    if (r->single_file)
        add_cautions(r);
    caution_of_inlined_components(r);
    caution_of_missing_maps(r, r->summed[REPORT_URL_TRAITS].rows);
    suggest_tracks(r);
    if (table_row_count(r->summed[REPORT_RANKING].rows))
        add_next_steps(r, longest_task, other_thread);
    else
        suggest(r, "list threads", STR(""));
}
