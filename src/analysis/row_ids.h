/* The ids of tasks and waits, such as task@3. Rows are numbered before any selector but -t and -p
 * acts, so an id that one command prints means the same to every other. */
#ifndef ANALYSIS_ROW_IDS_H
#define ANALYSIS_ROW_IDS_H

#include "replay/analysis.h"

/* The rows that a list numbers, in the order of their numbers. Only their times are sure to be
 * filled. The table lives in `p`, and is NULL on failure. */
table *numbered_rows(const view *v, pool *p, const analysis *list, const analysis_options *options);

typedef struct {
    int64_t dur;
    uint64_t number;
} numbered_length;

typedef struct {
    const aggregator *agg;
    const char *kind;
    int64_t threshold;
    uint64_t count;
    buffer id;

    /* Only where selectors drop slices, and so change which rows there are. */
    table *unfiltered;
    table_cursor cursor;
    const cell *next;
    int64_t start;
    VEC(numbered_length) at_start; /* one for each thread at most */
} row_ids;

/* `list` has the rows that get numbers, which are those over `threshold`. */
row_ids row_ids_open(const aggregator *agg, const char *kind, const analysis *list,
                     int64_t threshold);
void row_ids_close(row_ids *ids);

/* Call it for every row of the recording, in time order, with its start from time zero. A row
 * without a number has its times as its id. The text lasts until the next call. */
str row_ids_next(row_ids *ids, int64_t start, int64_t dur);

#endif
