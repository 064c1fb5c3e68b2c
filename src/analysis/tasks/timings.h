/* Finds the user timing that fills a task. A timing lies mostly inside a task only if its middle
 * does, so the timings are sorted by their middles and read in step with the tasks. */
#ifndef ANALYSIS_TASKS_TIMINGS_H
#define ANALYSIS_TASKS_TIMINGS_H

#include "replay/analysis.h"

typedef struct {
    aggregator *agg;
    uint32_t *thread_ranks; /* by thread: its place in the replay */
    spool sorted;
    spool_cursor cursor;
    const record *next;
    buffer name;
} task_timings;

void task_timings_init(task_timings *t, aggregator *agg);

/* Tasks must come in the order of the replay. Sets the cells of TASK_TIMING and TASK_TIMING_TIME,
 * which last until the next call. */
void task_timings_find(task_timings *t, int64_t start, int64_t end, cell *name, cell *time);

#endif
