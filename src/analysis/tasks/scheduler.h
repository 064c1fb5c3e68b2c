/* Finds the function that scheduled a task, as the task's slices go by. */
#ifndef ANALYSIS_TASKS_SCHEDULER_H
#define ANALYSIS_TASKS_SCHEDULER_H

#include "analysis/path/guess.h"

/* All zero is ready for the first task. */
typedef struct {
    link_ends ends;
    bool has_thread;
    link_origin last;
    thread_tasks *tasks; /* only once a socket's heartbeats have to be told apart */
} task_scheduler;

void task_scheduler_begin(task_scheduler *t, aggregator *agg, int64_t task_start);
void task_scheduler_add(task_scheduler *t, const slice *s);

/* Its name, or null. */
cell task_scheduler_end(task_scheduler *t, aggregator *agg, int64_t task_end);

#endif
