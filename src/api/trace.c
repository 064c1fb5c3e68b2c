/* The open traces of include/hotspan.h. */
#include <stdlib.h>

#include "api/handles.h"
#include "command/commands.h"
#include "trace/args.h"

static bool set_option(query *q, string_list *arg_paths, const char *key, const char *value)
{
    static const char *const of_queries[] = {"maps",      "mem",      "jobs", "temp-dir",
                                             "index-dir", "no-index", "mmap"};
    for (size_t i = 0; i < COUNT_OF(of_queries); i++)
        if (strcmp(key, of_queries[i]) == 0)
            return options_set(&q->options, flag_for_library(str_of(key)), value);
    bool keeps = true;
    if (strcmp(key, "args") == 0) {
        if (!parse_switch(&q->job, key, value, &keeps))
            return false;
        value = WHOLE_ARGS;
    } else if (strcmp(key, "arg") != 0) {
        return job_fail(&q->job, FAIL_USAGE, "an open trace has no option '%s'", key);
    }
    const char *path = pool_copy(q->pool, str_of(value));
    return path && (!keeps || arg_paths_add(q->pool, arg_paths, path));
}

static bool read_file(hotspan_trace *handle, const char *path, const char *const *pairs)
{
    query *q = &handle->opening;
    string_list arg_paths = {0};
    for (; pairs && *pairs; pairs += 2)
        if (!(pairs[1] ? set_option(q, &arg_paths, pairs[0], pairs[1])
                       : job_fail(&q->job, FAIL_USAGE, "the option '%s' has no value", pairs[0])))
            return false;
    return (handle->job.path = pool_copy(q->pool, str_of(path))) &&
           open_trace_read(&handle->open, &handle->job, &q->options, arg_paths,
                           query_thread_count(q));
}

hotspan_status hotspan_trace_open(const char *path, const char *const *pairs, hotspan_trace **out)
{
    hotspan_trace *handle = *out = calloc(1, sizeof *handle);
    if (!handle)
        return HOTSPAN_ERR_MEMORY;
    const bool is_ready = query_init(&handle->opening);
    job_init(&handle->job, &handle->opening.resources, NULL);
    if (!is_ready || !read_file(handle, path, pairs)) {
        if (job_failed(&handle->opening.job))
            job_fail_like(&handle->job, &handle->opening.job);
        job_describe_failure(&handle->job, handle->error, sizeof handle->error);
        return status_of(&handle->job);
    }
    return describe_loss(&handle->job, handle->error, sizeof handle->error) ? HOTSPAN_PARTIAL
                                                                            : HOTSPAN_OK;
}

const char *hotspan_trace_error(const hotspan_trace *handle)
{
    return handle->error;
}

void hotspan_trace_close(hotspan_trace *handle)
{
    if (!handle)
        return;
    job_release(&handle->job);
    query_release(&handle->opening);
    free(handle);
}

hotspan_status hotspan_query_add_trace(hotspan_query *handle, const hotspan_trace *added)
{
    query *q = &handle->query;
    if (!query_can_change(handle))
        return status_of(&q->job);
    if (job_failed(&added->job))
        job_fail_like(&q->job, &added->job);
    for (size_t i = 0; i < q->open_traces.count && !job_failed(&q->job); i++)
        if (q->open_traces.items[i] != &added->open &&
            strcmp(q->open_traces.items[i]->trace->path, added->job.path) == 0)
            job_fail(&q->job, FAIL_USAGE,
                     "%s: two open traces of one query cannot have the same path", added->job.path);
    return !job_failed(&q->job) && VEC_PUSH(q->pool, q->open_traces, &added->open)
               ? hotspan_query_add_input(handle, added->job.path)
               : status_of(&q->job);
}

static bool are_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool take_maps_of_traces(query *q)
{
    options *o = &q->options;
    if (o->maps_dir || q->open_traces.count == 0)
        return true;
    const open_trace *first = q->open_traces.items[0], *last = VEC_LAST(q->open_traces);
    const bool are_sides = q->command == &diff_command && q->open_traces.count == 2;
    if (are_sides && first->maps_as_typed && last->maps_as_typed && !o->base_maps)
        o->base_maps = pool_copy(q->pool, str_of(first->maps_as_typed));
    for (size_t i = are_sides && o->base_maps; i < q->open_traces.count; i++)
        if (!are_same(q->open_traces.items[i]->maps_as_typed, last->maps_as_typed))
            return job_fail(
                &q->job, FAIL_USAGE,
                "its traces were opened with different maps; say with \"maps\" which to use");
    return !last->maps_as_typed || options_imply_maps(o, last->maps_as_typed);
}
