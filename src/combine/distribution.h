/* How each metric of `stat` is spread over many runs, and which runs lie far from the rest. */
#ifndef COMBINE_DISTRIBUTION_H
#define COMBINE_DISTRIBUTION_H

#include "table/table.h"

typedef struct {
    pool *pool;
    const table *like; /* has the columns of the rows, which are those of stat */
    size_t range_count;
    spool rows; /* a lane for each range; a record's blob has the numbers, then the path */
    uint64_t row_count;
    const char **range_names;
    buffer scratch;
} distribution;

bool distribution_init(distribution *d, const table *like, size_t range_count);
bool distribution_add(distribution *d, size_t range_index, const cell *row);

/* One column of a range's rows, in the order they were added. False if any is null. */
bool distribution_values(distribution *d, size_t range_index, size_t column_index, double *values);

/* Rows like those added, with "median", "p95" and "max" as their paths. */
table *distribution_summary(distribution *d);

enum {
    OUTLIER_PATH,
    OUTLIER_RANGE,
    OUTLIER_METRIC,
    OUTLIER_VALUE,
    OUTLIER_MEDIAN,
    OUTLIER_COLUMNS
};

/* The few times that lie furthest above the usual fence of a box plot. */
table *distribution_outliers(distribution *d);

#endif
