/* Tells the work of a range from what only happened to run during it. */
#ifndef ANALYSIS_PATH_GUESS_H
#define ANALYSIS_PATH_GUESS_H

#include "analysis/path/thread_tasks.h"

/* A thread that has no task for this long was not kept from anything. */
#define PAUSE (3 * MS)

/* The task of the thread that most likely led to what happened at `time`, in a range that began at
 * `range_start`. */
path_task guess_task(thread_tasks *all, uint32_t thread, int64_t time, int64_t range_start);

/* Where the link starts, past a socket's heartbeats and at the end of an interval's last fire. */
link_origin origin_of_link(thread_tasks *all, const task_link *link, int64_t range_start);

#endif
