#include "analysis/path/guess.h"

static bool starts_before(const link_origin *from, int64_t time)
{
    return from->start == UNKNOWN || from->start < time;
}

/* The end of the callback of the link's own kind in which it starts; or UNKNOWN. */
static int64_t end_of_callback_around(thread_tasks *all, const link_origin *from)
{
    const path_task task = task_holding(all, from->thread, from->start);
    for (uint64_t number = task.link_count; is_task(task) && number-- > 0;) {
        const task_link callback = link_in_task(all, task, number);
        if (callback.origin.link == from->link && callback.time <= from->start)
            return callback.until >= from->start ? callback.until : UNKNOWN;
    }
    return UNKNOWN;
}

/* A tick would have run whether or not the range had begun. A yield in a yield is no tick, since it
 * goes on with the same work. */
static bool is_tick(thread_tasks *all, path_task task, int64_t range_start)
{
    if (!(task.traits & TASK_HAS_LINK))
        return (task.traits & (TASK_HAS_FRAME | TASK_HAS_INPUT)) == TASK_HAS_FRAME;
    const link_origin from = link_of_task(all, task, task.end).origin;
    if (from.link < LINK_TIMER)
        return false;
    return from.link == LINK_IDLE_CALLBACK || (from.flags & LINK_REPEATS) ||
           starts_before(&from, range_start) ||
           (from.link != LINK_YIELD && end_of_callback_around(all, &from) != UNKNOWN);
}

static bool is_passed_over(thread_tasks *all, path_task task, int64_t range_start, bool past_pause)
{
    if (!(task.traits & (TASK_HAS_SCRIPT | TASK_HAS_LINK)) || is_tick(all, task, range_start))
        return true;
    if (!(task.traits & TASK_HAS_LINK))
        return past_pause && (task.traits & TASK_HAS_INPUT);
    const link_origin from = link_of_task(all, task, task.end).origin;
    /* A late timer only got its turn between two pieces of the work that held it up. */
    if (from.link >= LINK_TIMER && from.link != LINK_ANIMATION_FRAME)
        return task.start - from.due >= PAUSE;
    return past_pause && from.link != LINK_SOCKET && starts_before(&from, range_start);
}

path_task guess_task(thread_tasks *all, uint32_t thread, int64_t time, int64_t range_start)
{
    bool past_pause = false;
    for (path_task task = task_before(all, thread, time); is_task(task) && task.end > range_start;
         task = previous_task(all, task)) {
        past_pause |= time - task.end >= PAUSE;
        if (task.start <= range_start || !is_passed_over(all, task, range_start, past_pause))
            return task;
        time = task.start;
    }
    return NO_TASK;
}

/* Where the first send of the task on that socket came from, which is the send before it. */
static link_origin origin_before_task(thread_tasks *all, path_task task, const link_origin *from)
{
    for (uint64_t number = 0; number < task.link_count; number++) {
        const task_link link = link_in_task(all, task, number);
        if (link.is_send && link.origin.identity == from->identity &&
            starts_before(&link.origin, from->start))
            return link.origin;
    }
    return NO_ORIGIN;
}

static link_origin past_heartbeats(thread_tasks *all, link_origin from, int64_t range_start)
{
    while (from.flags & LINK_FOLLOWS_SEND) {
        /* A send from before the range may be a heartbeat, so its function is not named. */
        if (from.start < range_start)
            return NO_ORIGIN;
        const path_task sender = task_holding(all, from.thread, from.start);
        if (!is_task(sender) || !is_tick(all, sender, range_start))
            break;
        from = origin_before_task(all, sender, &from);
    }
    return from;
}

link_origin origin_of_link(thread_tasks *all, const task_link *link, int64_t range_start)
{
    link_origin from = link->origin;
    if (from.flags & LINK_FOLLOWS_FIRE)
        from.start = max64(from.start, end_of_callback_around(all, &from));
    return past_heartbeats(all, from, range_start);
}
