#include "query/file_reading.h"

#include "base/system.h"
#include "collect/pass.h"
#include "index/sharing.h"
#include "query/index_extras.h"
#include "resolve/resolve.h"

/* With more, the mapped blocks would take the run past 64 MiB. */
enum { MOST_THREADS_FOR_WIDE_BLOCKS = 6 };

static bool open_text(file_reading *r, need_set needs)
{
    const unsigned how = (r->may_map && r->options->map_files ? SOURCE_MAP : 0) |
                         (needs & NEED_TEXT ? SOURCE_REREAD : 0) |
                         (r->threads <= MOST_THREADS_FOR_WIDE_BLOCKS ? SOURCE_WIDE : 0);
    r->source =
        r->same_text ? source_open_again(r->pool, r->same_text, how) : source_open(r->pool, how);
    return r->source != NULL;
}

/* Forgets a pass that guessed wrong. */
static bool start_over(file_reading *r, trace *t)
{
    trace_destroy(t);
    pool_job(r->pool)->warnings = (warning_set){0};
    return source_rewind(r->source);
}

/* All but its source maps. The text is open. */
static trace *parse_text(file_reading *r, need_set needs, const char *maps_dir, bool in_outline)
{
    job *j = pool_job(r->pool);
    for (bool pairs_early = source_can_rewind(r->source);; pairs_early = false) {
        trace *t = trace_create(j, needs, r->arg_paths, maps_dir);
        if (!t)
            return NULL;
        t->outlines.are_enough = in_outline;
        t->early.is_tried = pairs_early;
        if (parse_source(t, r->source, r->threads))
            return trace_resolve(t) ? t : NULL;
        if (job_failed(j) || !t->early.has_failed || !start_over(r, t))
            return NULL;
    }
}

static bool chose_an_outline(const file_reading *r, const trace *t)
{
    const selection *s =
        t->outlines.are_enough ? selection_create(r->pool, t, &r->options->selectors) : NULL;
    for (uint32_t thread = 0; s && thread < t->threads.count; thread++)
        if (s->chosen[thread] && outlines_have(&t->outlines, thread))
            return true;
    return false;
}

trace *read_from_text(file_reading *r)
{
    job *j = pool_job(r->pool);
    if (!open_text(r, r->needs))
        return NULL;
    /* Only a plain file is cheap and certain to be read again. */
    trace *t = parse_text(r, r->needs, r->maps_dir,
                          r->outlines_are_enough && !source_is_serial(r->source));
    if (t && chose_an_outline(r, t))
        t = start_over(r, t) ? parse_text(r, r->needs, r->maps_dir, false) : NULL;
    return t && !job_failed(j) && trace_apply_source_maps(t) ? t : NULL;
}

static const char *index_folder(const options *o, path_text *room)
{
    return o->index_dir ? o->index_dir : system_path_variable("HOTSPAN_INDEX_DIR", room);
}

const char *find_index(const file_reading *r)
{
    path_text room;
    if (r->same_index)
        return index_name(r->same_index);
    return r->options->no_index ? NULL : index_find(r->pool, index_folder(r->options, &room));
}

trace *read_from_index(file_reading *r, const char *index_path)
{
    r->index =
        r->same_index ? index_share(r->pool, r->same_index) : index_open(r->pool, index_path);
    if (!r->index)
        return NULL;
    trace *t = index_load(r->index, r->needs, r->arg_paths, r->maps_dir);
    const bool reads_text = (r->needs & NEED_TEXT) || r->arg_paths.count;
    return t && (!reads_text || open_text(r, r->needs)) ? t : NULL;
}

static bool add_text_to_index(file_reading *r)
{
    job *j = pool_job(r->pool);
    trace *t = open_text(r, index_needs()) ? parse_text(r, index_needs(), NULL, false) : NULL;
    if (!t)
        return false;
    if (t->facts.format == FORMAT_SUMMARY)
        return job_fail(j, FAIL_NOT_TRACE,
                        "a summary, which holds answers but no events; give the recording itself");
    index_add_trace(r->index, t, r->threads);
    trace_destroy(t);
    return !job_failed(j);
}

trace *read_into_index(file_reading *r, const question *timed, size_t timed_count)
{
    path_text room;
    r->index = index_create(r->pool, index_folder(r->options, &room), r->threads);
    return r->index && add_text_to_index(r) && add_times_and_levels(r, timed, timed_count)
               ? index_load(r->index, r->needs, r->arg_paths, NULL)
               : NULL;
}
