/* Compares the rows of `top` between two sides, each of one run or many. */
#ifndef COMBINE_COMPARE_H
#define COMBINE_COMPARE_H

#include "base/permutation.h"
#include "combine/match_rows.h"
#include "replay/analysis.h"

typedef enum { SIDE_BASE, SIDE_NEW, SIDES } side;

typedef struct {
    pool *pool;
    const analysis *analysis;
    matching_rules rules;
    int self_column, total_column;
    VEC(matchable) rows[SIDES]; /* each distinct row once */
    size_t runs[SIDES];
    spool
        values; /* a lane for each side; time: the row; cpu: self; value: total; thread: the run */
    uint64_t real_rows; /* whose self or total time changed by more than noise */
} comparison;

bool comparison_init(comparison *c, job *j, const analysis *a, const analysis_options *options);

/* `rows` is what the analysis made of one run. */
bool comparison_add(comparison *c, side to, table *rows);

/* The columns of the result that follow its key columns. Where sizes are compared, "self" is the
 * bytes and "total" is the count. */
typedef enum {
    COMPARED_BASE_SELF,
    COMPARED_NEW_SELF,
    COMPARED_DELTA_SELF,
    COMPARED_BASE_TOTAL,
    COMPARED_NEW_TOTAL,
    COMPARED_DELTA_TOTAL,
    COMPARED_BASE_SPREAD,
    COMPARED_NEW_SPREAD,
    COMPARED_NOISE,
    COMPARED_CHANGE,
    COMPARED_TOTAL_NOISE,
    COMPARED_P_VALUE,
    COMPARED_TOTAL_P_VALUE,
    COMPARED_COLUMNS
} compared_column;

static inline size_t compared_index(const table *t, compared_column which)
{
    return t->column_count - COMPARED_COLUMNS + which;
}

/* An empty table with the columns of the result. Its default order is by the column *delta. */
table *comparison_table(const comparison *c, const row_choice *choice, const char **delta);

/* How to tell a change from noise. */
typedef struct {
    permutation_test permutations;
    int64_t sample_interval; /* or 0, where the times are not from samples */
} noise_test;

/* The quantity of that type with these values, as the test must see it. */
quantity noise_test_quantity(const noise_test *test, column_type type, const double *values);

/* Adds every row to the test, then judges them. Without a test, `noise` is null. */
bool comparison_finish(comparison *c, noise_test *test, table *out);

#endif
