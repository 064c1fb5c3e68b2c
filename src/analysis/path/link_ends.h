/* Picks out the ends of links that say why a task ran, as the task's slices go by. */
#ifndef ANALYSIS_PATH_LINK_ENDS_H
#define ANALYSIS_PATH_LINK_ENDS_H

#include "analysis/tasks/wake_ups.h"

typedef struct {
    wake_up_reader wake_ups;
    uint32_t thread;
    int64_t task_start, script_until;
} link_ends;

static inline void link_ends_begin_thread(link_ends *l, aggregator *agg, uint32_t thread)
{
    wake_ups_begin_thread(&l->wake_ups, agg, thread);
    l->thread = thread;
}

static inline void link_ends_begin_task(link_ends *l, int64_t start)
{
    l->task_start = l->script_until = start;
}

/* Take the wake-ups up to the slice's start first. */
static inline void link_ends_add_slice(link_ends *l, const slice *s)
{
    if (s->classes & IS_SCRIPT)
        l->script_until = max64(l->script_until, s->end);
}

/* What the task's script brought about, or the task itself asked for, did not start it. */
static inline bool link_ends_counts(const link_ends *l, const wake_up *w)
{
    const link_origin *from = &w->origin;
    return from->link != NO_LINK && w->kind != WAIT_EVENT_SOCKET_SENT &&
           w->time >= l->script_until &&
           !(from->thread == l->thread && from->start != UNKNOWN && from->start >= l->task_start);
}

#endif
