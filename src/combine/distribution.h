/* How each metric of `stat` is spread over many runs, and which runs lie far from the rest. */
#ifndef COMBINE_DISTRIBUTION_H
#define COMBINE_DISTRIBUTION_H

#include "table/table.h"

typedef struct {
    pool *pool;
    const table *like; /* has the columns of the rows */
    size_t range_count;
    spool rows; /* a lane for each range; blob: the numbers, then the path */
    uint64_t row_count;
    const char **range_names;
    buffer scratch;
} spread;

bool spread_init(spread *s, const table *like, size_t range_count);
bool spread_add(spread *s, size_t range_index, const cell *row);

/* One column of a range's rows, in the order they were added. False if any is null. */
bool spread_values(spread *s, size_t range_index, size_t column_index, double *values);

/* Rows like those added, with "median", "p95" and "max" as their paths. */
table *spread_summary(spread *s);

/* path, range, metric, value_us, median_us: the furthest beyond the usual fence of a box plot. */
table *spread_outliers(spread *s);

/* The value of a numeric cell, and back. */
double number_in(const column *c, cell value);

#endif
