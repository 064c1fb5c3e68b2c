/* The outermost slices of threads, with the links that end in each, for a walk back in time. A
 * thread is read when it is first asked about. */
#ifndef ANALYSIS_PATH_THREAD_TASKS_H
#define ANALYSIS_PATH_THREAD_TASKS_H

#include "analysis/path/link_ends.h"

/* What happened in a task. */
enum {
    TASK_HAS_LINK = 1 << 0,
    TASK_HAS_SCRIPT = 1 << 1, /* or it parsed HTML */
    TASK_HAS_FRAME = 1 << 2,
    TASK_HAS_INPUT = 1 << 3,
};

typedef struct {
    int64_t start, end;
    uint64_t first_link, link_count;
    uint64_t index;
    uint32_t thread; /* NO_ID if there is no such task */
    uint32_t traits;
} path_task;

#define NO_TASK ((path_task){.thread = NO_ID})

static inline bool is_task(path_task task)
{
    return task.thread != NO_ID;
}

/* The end of a link, or a send on a socket. */
typedef struct {
    int64_t time, until; /* the second is the end of a callback's slice */
    uint64_t url_at, url_len;
    link_origin origin;
    uint64_t is_send; /* a whole word, so that the struct has no padding */
} task_link;

typedef struct {
    uint64_t first, end;
    bool is_read;
} thread_place;

typedef struct {
    aggregator *agg;
    range *wanted;
    paged tasks, links;
    store urls;
    thread_place *places; /* by thread */
    link_ends ends;
    spool_cursor slices;
    buffer url;
} thread_tasks;

/* Only the tasks that touch `wanted` are kept. NULL on failure. */
thread_tasks *thread_tasks_create(aggregator *agg, range *wanted);

/* The last task that starts before that time. */
path_task task_before(thread_tasks *all, uint32_t thread, int64_t time);

path_task previous_task(thread_tasks *all, path_task task);

/* The task that ran up to that time, or through it. */
path_task task_until(thread_tasks *all, uint32_t thread, int64_t time);

/* The same, or else one that starts just then. */
path_task task_holding(thread_tasks *all, uint32_t thread, int64_t time);

/* Of a task with TASK_HAS_LINK: the last end by that time, or else the first. */
task_link link_of_task(thread_tasks *all, path_task task, int64_t time);

task_link link_in_task(thread_tasks *all, path_task task, uint64_t number);

/* It lasts until the next call. */
str url_of_link(thread_tasks *all, const task_link *link);

#endif
