#include "query/open_trace.h"

#include "index/by_need.h"
#include "trace/args.h"

/* Damage that was found only later would make every query read the text. */
static bool has_usable_index(const file_reading *reading, const char *path)
{
    job trial;
    job_begin_within(&trial, pool_job(reading->pool));
    file_reading tried = *reading;
    const trace *t =
        (tried.pool = pool_create(&trial, "buffers")) ? read_from_index(&tried, path) : NULL;
    const bool is_usable = t && index_verify(t, &trial, NULL);
    job_release(&trial);
    return is_usable;
}

static file_reading reading_of_all(job *j, const options *o, string_list arg_paths, size_t threads)
{
    /* The program may change its folder before a query looks for a map. */
    path_text real;
    const char *maps_dir = o->maps_dir && system_real_path(o->maps_dir, &real)
                               ? pool_copy(o->pool, str_of(real.text))
                               : o->maps_dir;
    return (file_reading){.options = o,
                          .maps_dir = maps_dir,
                          .pool = pool_create(j, "buffers"),
                          .threads = threads,
                          .may_map = true,
                          .needs = index_needs(),
                          .arg_paths = arg_paths};
}

/* `t` may be NULL. */
static bool keep_open(open_trace *out, trace *t, const file_reading *reading)
{
    if (!t || !reading->source)
        return false;
    job *j = pool_job(reading->pool);
    if (t->facts.format == FORMAT_SUMMARY)
        return job_fail(j, FAIL_NOT_TRACE, "a summary, which a query takes as an input");
    source_close(reading->source);
    t->job = NULL;
    *out = (open_trace){t, reading->source, j, reading->options->maps_dir};
    return true;
}

static bool open_from_index(open_trace *out, file_reading *reading, const char *index_path)
{
    trace *t = read_from_index(reading, index_path);
    reading->source = t ? source_open(reading->pool, SOURCE_REREAD) : NULL;
    return keep_open(out, t, reading);
}

bool open_trace_read(open_trace *out, job *j, const options *o, string_list arg_paths,
                     size_t threads)
{
    file_reading reading = reading_of_all(j, o, arg_paths, threads);
    const char *index_path = reading.pool && arg_paths.count == 0 ? find_index(&reading) : NULL;
    if (index_path && has_usable_index(&reading, index_path))
        return open_from_index(out, &reading, index_path);
    reading.needs |= NEED_TEXT;
    return reading.pool && keep_open(out, read_from_text(&reading), &reading);
}

bool open_trace_of_index(open_trace *out, job *j, const options *o, const char *index_path)
{
    file_reading reading = reading_of_all(j, o, (string_list){0}, 1);
    return reading.pool && (index_path || (index_path = find_index(&reading))) &&
           open_from_index(out, &reading, index_path);
}

static bool holds_enough(const trace *t, const file_reading *wanted)
{
    bool holds = !(wanted->needs & ~t->needs) &&
                 (wanted->maps_dir && t->maps_dir ? strcmp(wanted->maps_dir, t->maps_dir) == 0
                                                  : !wanted->maps_dir);
    for (size_t i = 0; i < wanted->arg_paths.count; i++)
        holds &= trace_arg_place(t, wanted->arg_paths.items[i]) < t->arg_paths.count;
    return holds;
}

const trace *open_trace_lend(const open_trace *from, file_reading *to)
{
    job *j = pool_job(to->pool);
    /* A query that reads no scripts would not have met a broken map in one. */
    const bool may_warn_wrongly = !(to->needs & NEED_SCRIPTS) &&
                                  store_size(&from->trace->scripts) &&
                                  from->opening->warnings.count[WARN_SOURCE_MAP_BROKEN];
    if (from->lends_only_index || !holds_enough(from->trace, to) || may_warn_wrongly ||
        ((to->needs & NEED_TEXT) && !(to->source = source_open_again(to->pool, from->text, 0))))
        return NULL;
    j->warnings = from->opening->warnings;
    memcpy((void *)j->warning_detail, (const void *)from->opening->warning_detail,
           sizeof j->warning_detail);
    narrow_warnings(from->trace, to->needs, &j->warnings);
    return from->trace;
}
