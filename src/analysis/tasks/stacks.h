/* The sampled time of one task by call path. It is forgotten in time proportional to the paths that
 * were met. */
#ifndef ANALYSIS_TASKS_STACKS_H
#define ANALYSIS_TASKS_STACKS_H

#include "replay/hottest.h"

typedef struct {
    int64_t self, total;
    uint32_t depth;
    uint32_t caller; /* the nearest frame beneath it that has a URL, or NO_ID */
    bool is_met;
} task_stack;

/* All zero is empty. */
typedef struct {
    VEC(task_stack) by_stack;
    VEC(uint32_t) met; /* each stands after its parent */
    hottest callers;
} task_stacks;

/* `stack` may be NO_ID. */
void task_stacks_add(task_stacks *t, const aggregator *agg, uint32_t stack, int64_t time);

/* The frames behind TASK_SUBTREE and TASK_CALLER; each may be NO_ID. */
typedef struct {
    uint32_t subtree, caller;
    int64_t subtree_time;
    uint32_t outermost, outermost_own; /* on its heaviest path; the second is no part of Node */
} task_callers;

/* Empties it. `function` is the task's hottest, or NO_ID. */
task_callers task_stacks_take(task_stacks *t, const aggregator *agg, int64_t task_dur,
                              uint32_t function);

#endif
