#include "query/index_extras.h"

#include "analysis/zoomed_chart.h"
#include "base/threads.h"
#include "index/answers.h"

/* Each holds a replay, and the names of its bars. */
enum { MOST_REPLAYING_THREADS = 4 };

typedef struct {
    view for_times, for_levels;
    const question *timed;
    size_t timed_count;
    VEC(uint32_t) large_threads;
    atomic_size_t next_thread;
} extras;

static bool open_view(view *v, const file_reading *r, pool *p, const trace *t)
{
    *v = (view){t, pool_job(p), selection_create(p, t, &r->options->selectors),
                .range = range_of_everything(p), .end = t->end};
    return v->selection && v->range;
}

static bool find_large_threads(extras *e, const file_reading *r, pool *p)
{
    const view *v = &e->for_levels;
    if (zoomed_chart_levels_are_dear(v->trace, v->job) &&
        !has_room_for(r->options, ROOM_FOR_REQUESTS))
        return true;
    for (size_t i = 0; i < v->trace->thread_order.count; i++) {
        const uint32_t thread = v->trace->thread_order.items[i];
        if (zoomed_chart_needs_levels(v, thread) && !VEC_PUSH(p, e->large_threads, thread))
            return false;
    }
    return true;
}

static void take_turns(void *state, size_t index)
{
    extras *e = state;
    if (index == 0)
        answers_keep_times(&e->for_times, e->timed, e->timed_count);
    for (size_t next;
         (next = e->next_thread++) < e->large_threads.count && !job_failed(e->for_levels.job);)
        zoomed_chart_keep_levels(&e->for_levels, e->large_threads.items[next]);
}

static size_t threads_for(const extras *e, const file_reading *r)
{
    const resources *shared = e->for_levels.job->resources;
    return shared->memory_used < shared->memory_limit / 8
               ? min_size(min_size(r->threads, MOST_REPLAYING_THREADS), e->large_threads.count + 1)
               : 1;
}

bool add_times_and_levels(const file_reading *r, const question *timed, size_t timed_count)
{
    job *j = pool_job(r->pool);
    pool *p = pool_create(j, "buffers");
    trace *t = p ? index_load(r->index, index_needs(), r->arg_paths, NULL) : NULL;
    extras e = {.timed = timed, .timed_count = timed_count};
    if (t && open_view(&e.for_times, r, p, t) && open_view(&e.for_levels, r, p, t) &&
        find_large_threads(&e, r, p)) {
        e.for_levels.threads = threads_for(&e, r);
        run_on_threads(e.for_levels.threads, take_turns, &e);
    }
    pool_destroy(p);
    trace_destroy(t);
    return !job_failed(j);
}
