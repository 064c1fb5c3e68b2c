#include "analysis/tasks/waits_finder.h"

/* Work that is shorter than this, and runs no script, does not end a wait. */
#define LEAST_WORK MS

enum { MOST_STRAY_SAMPLES = 2 };

/* Hands on the waits that nothing explained. The browser's housekeeping cuts a long wait into
 * pieces, so those during which `next` was already under way were waits for the same thing. */
static void settle_unexplained(analysis_run *run, const wait_reason *next)
{
    wait_finder *f = run->state;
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
        f->found(run, &w);
    }
    f->unexplained_count = 0;
}

static void leave_unexplained(analysis_run *run, const found_wait *w)
{
    wait_finder *f = run->state;
    if (f->unexplained_count == MOST_UNEXPLAINED_WAITS)
        settle_unexplained(run, NULL);
    f->unexplained[f->unexplained_count++] = *w;
}

static bool is_listed(const analysis_run *run, int64_t gap)
{
    return gap > LONG_WAIT || (gap > 0 && passes_threshold(run, gap, LONG_WAIT));
}

/* Whether it matters what woke the thread for the work that the replay has reached. */
static bool needs_evidence(const analysis_run *run, const wait_finder *f)
{
    return f->unexplained_count || is_listed(run, f->work.start - f->idle_since);
}

static void explain_work(analysis_run *run, bool is_housekeeping)
{
    wait_finder *f = run->state;
    const int64_t start = f->idle_since, end = f->work.start;
    wait_evidence_read(&f->evidence, f->work.end, f->work.script_until);
    const wait_reason why = wait_evidence_weigh(&f->evidence, run, start, end);
    const found_wait w = {start,
                          end,
                          why.cause,
                          why.detail,
                          wait_reason_was_fetching(&why, start),
                          f->last_work_start,
                          f->work.end};
    const bool is_open = (why.cause == CAUSE_UNKNOWN || why.is_only_a_flow) && is_housekeeping;
    if (!is_open)
        settle_unexplained(run, &why);
    if (is_open && end - start > LONG_WAIT)
        leave_unexplained(run, &w);
    else if (is_listed(run, end - start))
        f->found(run, &w);
}

static void end_work(analysis_run *run)
{
    wait_finder *f = run->state;
    if (f->idle_since == UNKNOWN)
        return;
    const int64_t dur = f->work.end - f->work.start;
    const bool ran_script = f->work.script_until != INT64_MIN;
    if (dur < LEAST_WORK && !ran_script)
        return;
    if (needs_evidence(run, f))
        explain_work(run, dur <= LONG_WAIT && !ran_script);
    f->idle_since = max64(f->idle_since, f->work.end);
    f->last_work_start = f->work.start;
}

static void begin_work(analysis_run *run, int64_t start)
{
    wait_finder *f = run->state;
    f->work.end = min64(f->work.end, start);
    end_work(run);
    if (f->idle_since == UNKNOWN) {
        f->idle_since = max64(start, run->trace->zero);
        f->last_work_start = start;
    }
    f->work.start = f->work.end = start;
    f->work.script_until = INT64_MIN;
    f->work.is_sampled = false;
    f->stray_samples = 0;
    if (needs_evidence(run, f))
        wait_evidence_begin_work(&f->evidence, start);
}

void wait_finder_begin_thread(analysis_run *run)
{
    wait_finder *f = run->state;
    f->idle_since = UNKNOWN;
    f->work.end = INT64_MIN;
    f->work.is_sampled = false;
    wait_evidence_begin_thread(&f->evidence, run);
}

void wait_finder_add_slice(analysis_run *run, const slice *s)
{
    wait_finder *f = run->state;
    if (s->start >= f->work.end || (f->work.is_sampled && (s->classes & IS_TASK)))
        begin_work(run, s->start);
    f->work.end = max64(f->work.end, s->end);
    if (!(s->classes & (HOSTS_SCRIPT | IS_PAINT)) || (s->classes & IS_TASK))
        return;
    if (needs_evidence(run, f)) {
        wait_evidence_read(&f->evidence, s->start, f->work.script_until);
        if (s->start >= f->work.script_until)
            wait_evidence_add_slice(&f->evidence, run, s);
    }
    if (s->classes & HOSTS_SCRIPT)
        f->work.script_until = max64(f->work.script_until, s->end);
}

/* Samples show work that has no slice, such as a task that was still running when the recording
 * stopped. Their clock is not exact, so beside tasks a stray sample or two proves nothing. */
static void add_sample(analysis_run *run, const thread_info *thread, const seen_sample *s)
{
    wait_finder *f = run->state;
    const int64_t start = s->sample->time;
    const event_class lost = thread->recorded.lost_classes;
    const stack_kind kind = sample_kind(run->view, s);
    if (f->idle_since == UNKNOWN)
        begin_work(run, start);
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
        begin_work(run, f->first_stray_sample);
        f->work.is_sampled = true;
    }
    f->work.end = max64(f->work.end, start + s->sample->dur);
    if (kind == STACK_CODE)
        f->work.script_until = max64(f->work.script_until, start);
}

void wait_finder_add_samples(analysis_run *run, const seen_sample *samples, size_t count)
{
    const wait_finder *f = run->state;
    const thread_info *thread = &run->trace->threads.items[run->thread];
    for (const seen_sample *s = samples; s < samples + count; s++)
        if (f->work.is_sampled || s->sample->time >= f->work.end)
            add_sample(run, thread, s);
}

void wait_finder_end_thread(analysis_run *run)
{
    end_work(run);
    settle_unexplained(run, NULL);
}
