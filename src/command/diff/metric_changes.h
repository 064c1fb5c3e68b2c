/* How each metric of stat changed between the sides of a diff, and whether by more than noise. */
#ifndef COMMAND_DIFF_METRIC_CHANGES_H
#define COMMAND_DIFF_METRIC_CHANGES_H

#include "combine/compare.h"
#include "combine/distribution.h"

typedef struct {
    distribution *sides[SIDES]; /* each with one range, and a row for each run */
    noise_test *test;           /* or NULL */
    double *values;             /* of one metric, by run */
} metric_changes;

/* Adds the metrics to the test. */
bool metric_changes_begin(metric_changes *m);

/* The rows of DIFF_METRICS, for the metrics that every run has. The test must be complete. */
table *metric_changes_table(metric_changes *m);

/* The rows of DIFF_EXTREMES. A metric that some run of a side lacks is null there. */
table *metric_extremes_table(metric_changes *m);

#endif
