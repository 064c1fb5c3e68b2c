/* What the rankings of timings and of routes share. */
#ifndef ANALYSIS_TIMINGS_H
#define ANALYSIS_TIMINGS_H

#include "analysis/columns.h"
#include "replay/analysis.h"
#include "spool/by_name.h"

/* top_routes has the columns of top_timings, and then these. */
enum { ROUTE_IDLE = TIMING_COLUMNS, ROUTE_COLUMNS };

/* clang-format off */
#define COLUMNS_OF_TIMINGS                                                                         \
    [TIMING_NAME] = {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},                                   \
    [TIMING_COUNT] = {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},                             \
    [TIMING_TOTAL] = {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},                             \
    [TIMING_MEDIAN] = {"median_us", COLUMN_TIME, MERGE_MEDIAN},                                    \
    [TIMING_MAX] = {"max_us", COLUMN_TIME, MERGE_MAX}
/* clang-format on */

extern const column columns_of_lengths[2];

/* `idle` may be UNKNOWN. */
void add_timed_occurrence(const aggregator *agg, by_name *sorted, str name, int64_t start,
                          int64_t dur, int64_t idle);

/* A row for each name; and one for each occurrence. */
void add_totals_by_name(aggregator *agg, by_name *sorted);
void add_lengths_by_name(aggregator *agg, by_name *sorted);

#endif
