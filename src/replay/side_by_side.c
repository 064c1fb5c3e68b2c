#include "replay/side_by_side.h"

#include "base/threads.h"

/* The questions of a share read the same records, and those of another share different ones. The
 * longest comes first. */
typedef enum { SHARE_CHOSEN_THREADS, SHARE_NATIVE_STACKS, SHARE_ALL_THREADS, SHARES } share_kind;

typedef struct {
    view view;
    VEC(question) questions;
    VEC(table *) tables;
    int64_t cpu_ns;
} share;

typedef struct {
    share shares[SHARES];
    atomic_size_t next;
} shared_replay;

/* In a profile all read the same samples, so a third share would only unpack them once more. */
static share_kind share_of(const view *v, const question *q)
{
    const bool is_profile = format_is_profile(v->trace->facts.format);
    return q->native && !is_profile                     ? SHARE_NATIVE_STACKS
           : q->native || question_takes_all_threads(q) ? SHARE_ALL_THREADS
                                                        : SHARE_CHOSEN_THREADS;
}

/* A range remembers where it was last asked, so threads cannot share it. Selectors would have to be
 * matched again for each share. */
static bool is_worth_sharing(const view *v, const question *questions, size_t count)
{
    const resources *shared = v->job->resources;
    bool differ = false;
    for (size_t i = 1; i < count; i++)
        differ |= share_of(v, &questions[i]) != share_of(v, &questions[0]);
    const bool is_large =
        v->trace->index || store_size(&v->trace->spool.store) > shared->tuning.block_bytes;
    return differ && is_large && !v->range_text && !selectors_need(v->selection->selectors) &&
           shared->memory_used < shared->memory_limit / 4;
}

static void take_shares(void *state, size_t index)
{
    shared_replay *r = state;
    (void)index;
    for (size_t next; (next = r->next++) < SHARES;) {
        share *s = &r->shares[next];
        const int64_t before = system_clock_ns(CLOCK_OF_THREAD);
        replay_questions(&s->view, s->questions.items, s->tables.items, s->questions.count);
        s->cpu_ns = system_clock_ns(CLOCK_OF_THREAD) - before;
    }
}

/* All but the longest share are off the critical path. */
static int64_t parallel_time(const shared_replay *r)
{
    int64_t sum = 0, longest = 0;
    for (const share *s = r->shares; s < r->shares + SHARES; s++) {
        sum += s->cpu_ns;
        longest = max64(longest, s->cpu_ns);
    }
    return sum - longest;
}

bool replay_side_by_side(const view *v, const question *questions, table *const *tables,
                         size_t count)
{
    job *j = v->job;
    if (v->threads < 2 || !is_worth_sharing(v, questions, count))
        return replay_questions(v, questions, tables, count);
    pool *p = pool_create(j, "call-tree nodes or open slices");
    shared_replay r = {0};
    for (share *s = r.shares; s < r.shares + SHARES; s++) {
        /* A selection gathers the stacks that its replay finds, so each needs its own. */
        s->view = *v;
        s->view.selection = selection_for_other_thread(p, v->selection);
    }
    for (size_t i = 0; i < count && !job_failed(j); i++) {
        share *s = &r.shares[share_of(v, &questions[i])];
        (void)(VEC_PUSH(p, s->questions, questions[i]) && VEC_PUSH(p, s->tables, tables[i]));
    }
    if (!job_failed(j))
        run_on_threads(min_size(v->threads, SHARES), take_shares, &r);
    j->resources->parallel_ns += parallel_time(&r);
    pool_destroy(p);
    return !job_failed(j);
}
