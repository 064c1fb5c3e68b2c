#include "query/view_range.h"

#include "filter/tracks.h"
#include "query/node_threads.h"
#include "query/range_finder.h"
#include "query/range_names.h"

/* Each is read anew for each thread that lacks the range, and the first is the main one. */
enum { MOST_OTHER_THREADS = 16 };

static const selectors usual = {0};

static bool has_range(const view *v, const trace *t, const range_spec *spec,
                      const analysis_options *options)
{
    job trial;
    job_begin_within(&trial, v->job);
    pool *p = pool_create(&trial, "occurrences of the range");
    view there = {t, &trial, p ? selection_create(p, t, &usual) : NULL, .threads = 1,
                  .end = t->end};
    const bool found = there.selection && (there.range = range_of_everything(p)) &&
                       range_occurs(&there, p, spec, options);
    job_release(&trial);
    return found;
}

static void release_job(void *j)
{
    job_release(j);
}

/* The threads of a Node process share a clock, so a worker can be asked about the marks of its main
 * thread. A row of a list, such as task@1, is each thread's own. The trace lasts as long as `p`; it
 * is NULL if the view's own is to be used. */
static const trace *trace_with_range(const view *v, pool *p, const range_spec *spec,
                                     const analysis_options *options)
{
    const string_list *paths = v->other_threads;
    if (!paths || v->trace->of_threads || range_means_only_list(spec) ||
        has_range(v, v->trace, spec, options))
        return NULL;
    for (size_t i = 0; i < min_size(paths->count, MOST_OTHER_THREADS); i++) {
        job *reading = strcmp(paths->items[i], v->trace->path) == 0 ? NULL : POOL_NEW(p, job);
        if (!reading)
            continue;
        job_init(reading, v->job->resources, paths->items[i]);
        const trace *other = node_threads_read_other(reading, v->trace, range_needs(spec));
        if (other && has_range(v, other, spec, options))
            return pool_defer(p, release_job, reading) ? other : NULL;
        /* The thread must not pass for one that did nothing. */
        if (reading->failure == FAIL_LIMIT || reading->failure == FAIL_MEMORY)
            job_fail_at(v->job, reading->failure, NO_OFFSET, "%s", reading->message);
        job_release(reading);
    }
    return NULL;
}

bool view_set_range(view *v, pool *p, const range_spec *spec, const analysis_options *options)
{
    const trace *t = v->trace;
    v->range = range_of_everything(p);
    v->range_text = NULL;
    v->slices_with_args = NULL;
    v->end = t->end;
    v->occurrences = (occurrences){0};
    if (!spec || !v->range)
        return v->range != NULL;
    if (trace_has_only_hit_counts(t))
        return job_fail(v->job, FAIL_NO_MATCH,
                        "-r '%s': the profile has only hit counts, and so no timeline", spec->text);

    /* A range means the same with --track as without it. */
    pool *passing = pool_create(v->job, "occurrences of the range");
    const trace *other = passing ? trace_with_range(v, passing, spec, options) : NULL;
    view on_threads = *v;
    on_threads.trace = other ? other : trace_of_threads(t);
    if (on_threads.trace != t)
        on_threads.selection = selection_create(passing, on_threads.trace, &usual);
    range *built = range_create(p);
    occurrences *totals = &v->occurrences;
    if ((totals->lanes = POOL_NEW(p, spool)))
        spool_init(totals->lanes, p, v->job->resources->tuning.table_bytes);
    if (range_find(&on_threads, on_threads.trace != t ? v : NULL, passing, spec, options, built,
                   totals)) {
        totals->are_borrowed = other != NULL;
        v->range = built;
        v->end = on_threads.end;
        v->range_text = spec->text;
    }
    pool_destroy(passing);
    return !job_failed(v->job);
}
