/* The timeline of a report on several files: the longest are read again for their charts. Beside
 * Ninja's log, each stands under the steps, at the time of the one that wrote it. */
#include "analysis/build/steps.h"
#include "base/file.h"
#include "command/report/html_maker.h"
#include "query/ninja_logs.h"

typedef struct trace_starts {
    str folder;          /* of the log, which its outputs are relative to */
    dict stems;          /* of the traces */
    VEC(int64_t) starts; /* by stem; UNKNOWN if the last build had no such step */
} trace_starts;

/* A pipe cannot be. */
static bool can_be_read_again(const cell *input)
{
    file_status status;
    return !str_is(input[INPUT_PATH].text, "-") &&
           file_status_of(input[INPUT_PATH].text.ptr, &status) && status.type == FILE_IS_REGULAR;
}

/* clang names its trace after the object: a.cc.json for a.cc.o. */
static str without_extension(str path)
{
    const char *dot = str_find_last(path, ".");
    return dot ? str_between(path.ptr, dot) : path;
}

static str stem_of_trace(const trace_starts *all, const cell *input)
{
    const str path = name_uncompressed(input[INPUT_PATH].text);
    const bool is_inside = str_equal(str_first(path, all->folder.len), all->folder);
    return without_extension(is_inside ? str_from(path, all->folder.len) : path);
}

void find_starts_of_traces(panel_maker *c)
{
    trace_starts *all = c->panels->traces;
    table *steps = all ? ask(c->view, c->pool, (question){&list_steps, &c->settings}) : NULL;
    if (!steps)
        return;
    table_cursor cursor = table_open(steps);
    for (const cell *row; (row = table_next(&cursor));) {
        const uint32_t id =
            dict_find(&all->stems, (dict_key){without_extension(role_text(steps, row, ROLE_NAME))});
        if (id != NO_ID)
            all->starts.items[id] = role_number(steps, row, ROLE_START);
    }
}

/* A file that is gone or has changed since the first pass fails the run. But the selectors are
 * meant for the traces, so the log may well have nothing that they name. */
static void visit_again(query *q, const html_panels *panels, const cell *input)
{
    const range_spec *within = q->options.ranges.count ? q->options.ranges.items[0] : NULL;
    const question keeps_subjects = {&top_subjects, &q->options.analysis, within};
    plan again = {.query = q, .questions = &keeps_subjects, .question_count = panels->by_subject};
    ask_for_visit(&again);
    file_work run;
    if (!answer_file(&run, &again, input[INPUT_PATH].text.ptr, query_thread_count(q), FILE_PLAIN) &&
        !job_failed(&q->job) && !(input_is_log(input) && run.job.failure == FAIL_NO_MATCH))
        job_fail_like(&q->job, &run.job);
    job_release(&run.job);
}

/* A copy of its row, or NULL unless there is just one. */
static const cell *only_log(query *q)
{
    const cell *log = NULL;
    size_t count = 0;
    table_cursor c = table_open(q->result.inputs);
    for (const cell *row; (row = table_next(&c));)
        if (input_is_log(row) && count++ == 0)
            log = table_copy_row(q->pool, q->result.inputs, row);
    return count == 1 ? log : NULL;
}

static void visit_log(query *q, html_panels *panels, const cell *log, trace_starts *all)
{
    const str path = log[INPUT_PATH].text;
    size_t len = path.len;
    while (len && path.ptr[len - 1] != '/' && path.ptr[len - 1] != '\\')
        len--;
    all->folder = str_first(path, len);
    table_cursor c = table_open(q->result.inputs);
    for (const cell *row; (row = table_next(&c));)
        if (!input_is_log(row) &&
            dict_add_str(&all->stems, stem_of_trace(all, row)) == all->starts.count)
            (void)VEC_PUSH(q->pool, all->starts, UNKNOWN);
    panels->traces = all;
    if (!job_failed(&q->job))
        visit_again(q, panels, log);
    panels->traces = NULL;
}

static int64_t start_of(const html_panels *panels, const trace_starts *all, const cell *input)
{
    if (!panels->timeline.has_steps)
        return 0;
    const uint32_t id = dict_find(&all->stems, (dict_key){stem_of_trace(all, input)});
    return id == NO_ID ? UNKNOWN : all->starts.items[id];
}

bool html_panels_finish(html_panels *panels, query *q)
{
    if (!has_room_for(&q->options, ROOM_FOR_CHARTS) || panels->visited || q->result.is_in_bytes)
        return true;
    table *inputs = q->result.inputs;
    const row_choice choice = {.sort = inputs->columns[INPUT_DURATION].name,
                               .limit = MOST_FILES_WITH_CHARTS};
    table *longest = table_create(&q->job, inputs->columns, inputs->column_count, &choice);
    const bool has_only_logs =
        count_producers(inputs).files[PRODUCER_NINJA] == table_row_count(inputs);
    panels->timeline.files = table_row_count(inputs);
    trace_starts all = {.stems.pool = q->pool};
    /* A range is on the clock of each trace. */
    const cell *log = has_only_logs || q->options.ranges.count ? NULL : only_log(q);
    if (log && can_be_read_again(log))
        visit_log(q, panels, log, &all);
    table_cursor c = longest ? table_open(inputs) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));)
        if ((has_only_logs || !input_is_log(row)) && can_be_read_again(row) &&
            start_of(panels, &all, row) != UNKNOWN)
            table_add(longest, row);
    c = longest ? table_open(longest) : (table_cursor){0};
    for (const cell *row; !job_failed(&q->job) && (row = table_next(&c));) {
        panels->shift = start_of(panels, &all, row);
        visit_again(q, panels, row);
    }
    return !job_failed(&q->job);
}
