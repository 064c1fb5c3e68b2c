/* Without the turns of the event loop, a stall shows as one call that stands out from what ran
 * around it. */
#ifndef RESOLVE_GUESSED_TASKS_H
#define RESOLVE_GUESSED_TASKS_H

#include "trace/samples.h"

typedef struct {
    stack_table stacks;
    sample_cursor *cursor;
    uint32_t thread;
} thread_samples;

/* Only a thread that was ever idle gets any, since otherwise it may be a script's. */
void guess_tasks(trace *t, thread_samples *all);

/* sampled_tasks.c */
void add_sampled_task(trace *t, uint32_t thread, int64_t start, int64_t end);

#endif
