/* Pairs the B and E events that have waited, and ends the slices that are still open. */
#include "collect/pairing.h"
#include "resolve/steps.h"

static event_class classes_of(const pairing *p, const slice_record *s)
{
    return p->trace->label_classes[s->label.id];
}

#define NOTHING_RUNNING ((still_running){INT64_MAX, INT64_MAX})

static int64_t last_moment_of_process(const trace *t, uint32_t thread)
{
    int64_t last = UNKNOWN;
    for (const thread_info *own = t->threads.items; own < t->threads.items + t->threads.count;
         own++)
        if (own->events && own->process == t->threads.items[thread].process)
            last = max64(last, own->last_moment);
    return last;
}

/* Chrome loses some ends, and extending such a slice invents a task. A thread hangs only if its
 * last task is open, with work open inside it. That task may be written under two names. */
static still_running find_hang(const pairing *p)
{
    bool is_working = false;
    int64_t start = UNKNOWN;
    uint32_t inner_task = NO_ID;
    for (const open_half *open = open_halves_newest(&p->open); open;
         open = open_halves_older(&p->open, open)) {
        const slice_record s = slice_half_unpack(&open->begin).slice;
        const activity work = activity_of(classes_of(p, &s));
        if (!(classes_of(p, &s) & IS_TASK)) {
            is_working |=
                start == UNKNOWN && (work == ACTIVITY_SCRIPTING || work == ACTIVITY_RENDERING);
            continue;
        }
        if (s.start < p->last_ended_task || s.label.id == inner_task)
            break;
        start = s.start;
        if (inner_task != NO_ID)
            break;
        inner_task = s.label.id;
    }
    if (!is_working || start == UNKNOWN)
        return NOTHING_RUNNING;
    const int64_t end = last_moment_of_process(p->trace, p->thread);
    return end - start > LONG_TASK ? (still_running){start, end} : NOTHING_RUNNING;
}

/* Where another writer died, the open slices are what it was doing. A cut has the ends of all that
 * was running, and may lack the later tasks that rule a hang out. */
static still_running find_running(const pairing *p)
{
    const trace *t = p->trace;
    if (!t->loses_ends)
        return t->left_open ? (still_running){INT64_MIN, t->end} : NOTHING_RUNNING;
    return t->cut.json.len ? NOTHING_RUNNING : find_hang(p);
}

static void end_thread(pairing *p)
{
    p->last_ended_task =
        max64(p->last_ended_task, p->trace->threads.items[p->thread].last_whole_task);
    const still_running running = find_running(p);
    for (open_half *open; (open = open_halves_newest(&p->open)); open_halves_remove(&p->open, open))
        pairing_close_without_end(p, slice_half_unpack(&open->begin), running);
    pairing_add_held_slices(p);
}

static void pair_waiting_halves(trace *t, uint32_t thread)
{
    spool_cursor halves = open_lane_to_resolve(t, lane_of(thread, LANE_HALVES), "open slices");
    pairing p = pairing_for(t, halves.pool, thread, t->facts.format == FORMAT_PERFETTO);
    for (const record *r; !job_failed(t->job) && (r = spool_cursor_next(&halves));)
        pairing_take_half(&p, r, t->label_classes[slice_unpack(r).label.id] & IS_TASK);
    end_thread(&p);
    pool_destroy(halves.pool);
}

bool resolve_slices(trace *t)
{
    for (size_t i = 0; i < t->thread_order.count && !job_failed(t->job); i++) {
        const uint32_t thread = t->thread_order.items[i];
        if (thread < t->early.by_thread.count && t->early.by_thread.items[thread])
            end_thread(t->early.by_thread.items[thread]);
        if (spool_count(&t->spool, lane_of(thread, LANE_HALVES)))
            pair_waiting_halves(t, thread);
    }
    pool_destroy(t->early.pool);
    t->early = (early_pairing){0};
    return !job_failed(t->job);
}
