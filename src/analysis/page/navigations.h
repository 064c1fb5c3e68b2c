/* Which load of a page its metrics are about. */
#ifndef ANALYSIS_PAGE_NAVIGATIONS_H
#define ANALYSIS_PAGE_NAVIGATIONS_H

#include "replay/analysis.h"
#include "trace/page_lanes.h"

/* The last hard navigation that starts in the range, in a process of the chosen threads. Without
 * one, its start is UNKNOWN and its paints mean nothing. */
page_load last_hard_load(aggregator *agg);

#endif
