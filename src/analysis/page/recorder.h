/* The recorder's start-up: the slice in which V8 starts its profiler. It delays the page, but is
 * not the page's doing. It is measured whatever --cat, --where and --hide drop, since it stays in
 * the length of what holds it. */
#ifndef ANALYSIS_PAGE_RECORDER_H
#define ANALYSIS_PAGE_RECORDER_H

#include "replay/analysis.h"

/* Whether any thread had one. Without, recorder_us is null. */
bool recorder_was_recorded(const trace *t);

/* When the thread was in it, for an analysis that does not replay slices. The range lives in `p`.
 * What lies outside the window may be missing. NULL if it never was, or on failure. */
range *recorder_time_of_thread(const trace *t, pool *p, uint32_t thread, time_window wanted);

/* The part of stat_row. */
extern const analysis recorder_total;

#endif
