/* Which load of a page its metrics are about. */
#ifndef ANALYSIS_PAGE_NAVIGATIONS_H
#define ANALYSIS_PAGE_NAVIGATIONS_H

#include "replay/analysis.h"
#include "trace/page_lanes.h"

/* list_navigations */
enum {
    NAVIGATION_PATH,
    NAVIGATION_ID,
    NAVIGATION_START,
    NAVIGATION_DUR,
    NAVIGATION_URL,
    NAVIGATION_SOFT,
    NAVIGATION_FCP,
    NAVIGATION_LCP,
    NAVIGATION_COLUMNS
};

/* The last hard navigation that starts in the range, in a process of the chosen threads. Without
 * one, its start is UNKNOWN and its paints mean nothing. *number gets the N of its navigation@N. */
page_load last_hard_load(aggregator *agg, int64_t *number);

#endif
