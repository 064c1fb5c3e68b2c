#include "analysis/tasks/scheduler.h"

void task_scheduler_begin(task_scheduler *t, aggregator *agg, int64_t task_start)
{
    if (!t->has_thread || t->ends.thread != agg->thread)
        link_ends_begin_thread(&t->ends, agg, agg->thread);
    t->has_thread = true;
    t->last = NO_ORIGIN;
    link_ends_begin_task(&t->ends, task_start);
}

static void read_until(task_scheduler *t, int64_t time)
{
    while (wake_ups_has_until(&t->ends.wake_ups, time)) {
        const wake_up w = wake_ups_take(&t->ends.wake_ups);
        t->last = link_ends_counts(&t->ends, &w) ? w.origin : t->last;
    }
}

void task_scheduler_add(task_scheduler *t, const slice *s)
{
    if (!(s->classes & IS_SCRIPT))
        return;
    read_until(t, s->start);
    link_ends_add_slice(&t->ends, s);
}

cell task_scheduler_end(task_scheduler *t, aggregator *agg, int64_t task_end)
{
    read_until(t, task_end - 1);
    const bool follows_send = t->last.flags & LINK_FOLLOWS_SEND;
    if (follows_send && !t->tasks)
        t->tasks = thread_tasks_create(agg, range_of_everything(agg->pool));
    if (follows_send && t->tasks)
        t->last = origin_of_link(t->tasks, &(task_link){.origin = t->last}, -TIME_LIMIT);
    return cell_text(shown_frame(agg, t->last.frame).name);
}
