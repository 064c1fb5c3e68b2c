/* The columns of list_tasks, and what the report asks about tasks. */
#ifndef ANALYSIS_TASKS_TASKS_H
#define ANALYSIS_TASKS_TASKS_H

#include "analysis/row_ids.h"

/* list_tasks */
enum {
    TASK_PATH,
    TASK_ID,
    TASK_START,
    TASK_DUR,
    TASK_CPU,
    TASK_TRIGGER,
    TASK_FUNCTION,
    TASK_URL,
    TASK_LINE,
    TASK_FUNCTION_TIME,
    TASK_GC,
    TASK_COLUMN,
    TASK_RECORDER,
    TASK_SCHEDULED_BY,
    TASK_COLUMNS
};

/* explained_tasks has these too, each null if there is none. It leaves out the tasks that are long
 * only with the recorder's start-up; the others keep their ids. */
enum {

    /* Of the thread's user timings that lie mostly inside the task, the one with the most time
     * there. The name is a range that -r takes. */
    TASK_TIMING = TASK_COLUMNS,
    TASK_TIMING_TIME,

    /* The deepest named function that holds, with what it called, half of the task. If none does,
     * the deepest that holds nearly as much as any, and at least a tenth. */
    TASK_SUBTREE,
    TASK_SUBTREE_URL,
    TASK_SUBTREE_LINE,
    TASK_SUBTREE_TIME,

    /* If TASK_FUNCTION has no URL: the function with one that called it for the most time. */
    TASK_CALLER,
    TASK_CALLER_URL,
    TASK_CALLER_LINE,

    TASK_ENTRY, /* of a task that is made of samples: what the loop called, as in "timer > flush" */
    TASK_IS_START_UP, /* it ends before a server's first request */
    TASK_HIDE,        /* see library_shares_take() */
    EXPLAINED_TASK_COLUMNS
};

#define IS_LISTED_TASK (IS_TASK | IS_SAMPLED_TASK | IS_GUESSED_TASK)
#define NEEDS_OF_LISTED_TASKS (NEED_SLICES | NEED_SAMPLES | NEED_LOOP_TURNS | NEED_GUESSED_TASKS)

/* A cut also holds tasks that only end its waits. Nothing lists, counts or numbers those. */
static inline bool task_is_listed(const aggregator *agg, const slice *task)
{
    return !cut_only_surrounds(&agg->trace->cut, task->start, task->end);
}

row_ids task_ids_open(const aggregator *agg);

#endif
