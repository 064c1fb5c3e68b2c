#include "analysis/tasks/waits_finder.h"

/* Work that is shorter than this, and runs no script, does not end a wait. */
#define LEAST_WORK MS

enum { MOST_STRAY_SAMPLES = 2 };

/* Hands on the waits that nothing explained. The browser's housekeeping cuts a long wait into
 * pieces, so those during which `next` was already under way were waits for the same thing. */
static void settle_unexplained(aggregator *agg, const wait_reason *next)
{
    wait_finder *f = agg->state;
    for (size_t i = 0; i < f->unexplained_count; i++) {
        found_wait w = f->unexplained[i];
        if (next && next->since != UNKNOWN && next->since <= w.start)
            w = (found_wait){w.start,
                             w.end,
                             next->cause,
                             next->detail,
                             wait_reason_was_fetching(next, w.start),
                             w.shown_from,
                             f->work.end};
        f->found(agg, &w);
    }
    f->unexplained_count = 0;
}

static void leave_unexplained(aggregator *agg, const found_wait *w)
{
    wait_finder *f = agg->state;
    if (f->unexplained_count == MOST_UNEXPLAINED_WAITS)
        settle_unexplained(agg, NULL);
    f->unexplained[f->unexplained_count++] = *w;
}

static bool is_listed(const aggregator *agg, int64_t gap)
{
    return gap > LONG_WAIT || (gap > 0 && passes_threshold(agg, gap, LONG_WAIT));
}

/* Whether it matters what woke the thread for the work that the replay has reached. */
static bool needs_evidence(const aggregator *agg, const wait_finder *f)
{
    return f->unexplained_count || is_listed(agg, f->work.start - f->idle_since);
}

static void explain_work(aggregator *agg, bool is_housekeeping)
{
    wait_finder *f = agg->state;
    const int64_t start = f->idle_since, end = f->work.start;
    wait_evidence_read(&f->evidence, f->work.end, f->work.script_until);
    const wait_reason why = wait_evidence_weigh(&f->evidence, agg, start, end);
    const found_wait w = {start,
                          end,
                          why.cause,
                          why.detail,
                          wait_reason_was_fetching(&why, start),
                          f->last_work_start,
                          f->work.end};
    const bool is_open = (why.cause == CAUSE_UNKNOWN || why.is_only_a_flow) && is_housekeeping;
    if (!is_open)
        settle_unexplained(agg, &why);
    if (is_open && end - start > LONG_WAIT)
        leave_unexplained(agg, &w);
    else if (is_listed(agg, end - start))
        f->found(agg, &w);
}

static void end_work(aggregator *agg)
{
    wait_finder *f = agg->state;
    if (f->idle_since == UNKNOWN)
        return;
    const int64_t dur = f->work.end - f->work.start;
    const bool ran_script = f->work.script_until != INT64_MIN;
    if (dur < LEAST_WORK && !ran_script)
        return;
    if (needs_evidence(agg, f))
        explain_work(agg, dur <= LONG_WAIT && !ran_script);
    f->idle_since = max64(f->idle_since, f->work.end);
    f->last_work_start = f->work.start;
}

static void begin_work(aggregator *agg, int64_t start)
{
    wait_finder *f = agg->state;
    f->work.end = min64(f->work.end, start);
    end_work(agg);
    if (f->idle_since == UNKNOWN) {
        f->idle_since = max64(start, agg->trace->zero);
        f->last_work_start = start;
    }
    f->work.start = f->work.end = start;
    f->work.script_until = INT64_MIN;
    f->work.is_sampled = false;
    f->stray_samples = 0;
    if (needs_evidence(agg, f))
        wait_evidence_begin_work(&f->evidence, start);
}

void wait_finder_begin_thread(aggregator *agg)
{
    wait_finder *f = agg->state;
    f->idle_since = UNKNOWN;
    f->work.end = INT64_MIN;
    f->work.is_sampled = false;
    wait_evidence_begin_thread(&f->evidence, agg);
}

void wait_finder_add_slice(aggregator *agg, const slice *s)
{
    wait_finder *f = agg->state;
    if (s->start >= f->work.end || (f->work.is_sampled && (s->classes & IS_TASK)))
        begin_work(agg, s->start);
    f->work.end = max64(f->work.end, s->end);
    if (!(s->classes & (HOSTS_SCRIPT | IS_PAINT)) || (s->classes & IS_TASK))
        return;
    if (needs_evidence(agg, f)) {
        wait_evidence_read(&f->evidence, s->start, f->work.script_until);
        if (s->start >= f->work.script_until)
            wait_evidence_add_slice(&f->evidence, agg, s);
    }
    if (s->classes & HOSTS_SCRIPT)
        f->work.script_until = max64(f->work.script_until, s->end);
}

/* Samples show work that has no slice, such as a task that was still running when the recording
 * stopped. Their clock is not exact, so beside tasks a stray sample or two proves nothing. */
static void add_sample(aggregator *agg, const thread_info *thread, const seen_sample *s)
{
    wait_finder *f = agg->state;
    const int64_t start = s->sample->time;
    const event_class lost = thread->recorded.lost_classes;
    const stack_kind kind = s->kind;
    if (f->idle_since == UNKNOWN)
        begin_work(agg, start);
    /* Chrome samples a thread that sleeps as (program) too. */
    if (kind == STACK_IDLE || ((thread->has_slices || lost) && kind == STACK_PROGRAM)) {
        f->stray_samples = 0;
        return;
    }
    if (!f->work.is_sampled || start > f->work.end) {
        if (f->stray_samples++ == 0)
            f->first_stray_sample = start;
        if (((thread->slice_classes | lost) & IS_TASK) && f->stray_samples <= MOST_STRAY_SAMPLES)
            return;
        begin_work(agg, f->first_stray_sample);
        f->work.is_sampled = true;
    }
    f->work.end = max64(f->work.end, start + s->sample->dur);
    if (kind == STACK_CODE)
        f->work.script_until = max64(f->work.script_until, start);
}

/* Samples of code only lengthen the sampled work that they adjoin. Returns the first that does
 * more. */
static const seen_sample *lengthen_work(wait_finder *f, const seen_sample *s,
                                        const seen_sample *end)
{
    int64_t until = f->work.end, script_until = f->work.script_until;
    for (; s < end && s->kind == STACK_CODE && s->sample->time <= until; s++) {
        until = max64(until, s->sample->time + s->sample->dur);
        script_until = max64(script_until, s->sample->time);
    }
    f->work.end = until;
    f->work.script_until = script_until;
    return s;
}

void wait_finder_add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    wait_finder *f = agg->state;
    const thread_info *thread = &agg->trace->threads.items[agg->thread];
    for (const seen_sample *s = samples, *end = samples + count; s < end; s++) {
        if (f->work.is_sampled && (s = lengthen_work(f, s, end)) == end)
            break;
        if (f->work.is_sampled || s->sample->time >= f->work.end)
            add_sample(agg, thread, s);
    }
}

void wait_finder_end_thread(aggregator *agg)
{
    end_work(agg);
    settle_unexplained(agg, NULL);
}
