#include "command/view/served.h"

#include "analysis/build/slice_subjects.h"
#include "analysis/zoomed_chart.h"
#include "trace/args.h"

static bool fail_like(served_trace *s, const job *cause)
{
    return job_fail_like(&s->command_line->job, cause);
}

bool served_init(served_trace *s, query *command_line)
{
    const options *o = &command_line->options;
    job *j = &command_line->job;
    *s = (served_trace){command_line, o->inputs.count ? o->inputs.items[0] : NULL,
                        .page.pool = command_line->pool};
    job_init(&s->opening, &command_line->resources, s->path);
    file_status status;
    if (o->inputs.count != 1 || o->files_from)
        return job_fail(j, FAIL_USAGE, "view takes one file; for several, use -o report.html");
    if (!file_status_of(s->path, &status))
        return job_fail_errno(j, FAIL_READ, "%s: cannot open", s->path);
    return (status.type == FILE_IS_REGULAR && strcmp(s->path, "-") != 0) ||
           job_fail(j, FAIL_USAGE,
                    "%s: view takes one file, and no folder or pipe; use -o report.html", s->path);
}

void served_close(served_trace *s)
{
    job_release(&s->opening);
}

/* The copy shares what the command line holds, so each list that a query may add to starts anew. */
static void copy_options(options *to, const options *from)
{
    pool *p = to->pool;
    *to = *from;
    to->pool = p;
    to->selector_words = (buffer){.pool = p};
    buffer_add_str(&to->selector_words, buffer_str(&from->selector_words));
    memset(&to->ranges, 0, sizeof to->ranges);
    to->given = to->overridden = 0;
    to->name = NULL;
    to->rows = to->analysis.min = UNKNOWN;
    to->format = to->output = NULL;
    to->strict = to->map_files = false;
}

void served_share_limits(const served_trace *s, resources *with)
{
    const resources *limits = &s->command_line->resources;
    with->memory_limit = limits->memory_limit;
    with->tuning = limits->tuning;
    with->temp_dir = limits->temp_dir;
}

bool served_begin_query(const served_trace *s, query *q, const command *c,
                        const atomic_bool *is_unwanted)
{
    if (!query_init(q))
        return false;
    served_share_limits(s, &q->resources);
    q->resources.is_unwanted = is_unwanted;
    q->command = c;
    copy_options(&q->options, &s->command_line->options);
    return (!s->open.trace || VEC_PUSH(q->pool, q->open_traces, &s->open)) && !job_failed(&q->job);
}

/* Opening */

static void start_over(served_trace *s)
{
    job_release(&s->opening);
    job_init(&s->opening, &s->command_line->resources, s->path);
    s->open = (open_trace){0};
}

bool served_open_index(served_trace *s)
{
    if (open_trace_of_index(&s->open, &s->opening, &s->command_line->options, NULL) &&
        !zoomed_chart_levels_are_dear(s->open.trace, &s->opening))
        return true;
    start_over(s);
    return false;
}

static bool open_text(served_trace *s, string_list arg_paths)
{
    start_over(s);
    options without_index = s->command_line->options;
    without_index.no_index = true;
    without_index.map_files = false;
    return open_trace_read(&s->open, &s->opening, &without_index, arg_paths,
                           query_thread_count(s->command_line)) ||
           fail_like(s, &s->opening);
}

bool served_open_new_index(served_trace *s, query *indexing, const char *folder)
{
    options *o = &indexing->options;
    o->selectors = (selectors){0};
    o->maps_dir = NULL;
    o->no_index = false;
    o->index_dir = folder;
    o->room.sections |= ROOM_FOR_REQUESTS;
    o->map_files = true;
    /* Of a kind of file that can have no index, the page has more to say than `index` has. */
    if (!query_run(indexing))
        return indexing->job.failure == FAIL_USAGE ? open_text(s, (string_list){0})
                                                   : fail_like(s, &indexing->job);
    const cell *made = table_first_row(indexing->result.rows);
    if (!made)
        return fail_like(s, &indexing->job);
    const str named = text_of(made[table_column(indexing->result.rows, "index")]);
    const char *path = pool_copy(s->command_line->pool, named);
    if (!path) {
        system_remove(named.ptr);
        return false;
    }
    const bool is_open =
        open_trace_of_index(&s->open, &s->opening, &s->command_line->options, path);
    system_remove(path);
    /* A few flaws of a file are more than an index can keep. */
    return is_open ||
           (job_failed(&s->opening) ? fail_like(s, &s->opening) : open_text(s, (string_list){0}));
}

bool served_keep_args(served_trace *s)
{
    pool *p = s->command_line->pool;
    const selectors *wanted = &s->command_line->options.selectors;
    string_list paths = {0};
    s->by_subject = trace_traits(s->open.trace)->has_subjects;
    for (size_t i = 0; s->by_subject && i < SUBJECT_KEY_COUNT; i++)
        arg_paths_add(p, &paths, subject_keys[i].path);
    for (size_t i = 0; i < wanted->conditions.count; i++)
        if (wanted->conditions.items[i].path)
            arg_paths_add(p, &paths, wanted->conditions.items[i].path);
    return paths.count == 0 || open_text(s, paths);
}
