/* Compares the rows of `top` between two sides, each of one run or many: the median of each side,
 * their difference, and whether that is more than noise. */
#ifndef COMBINE_COMPARE_H
#define COMBINE_COMPARE_H

#include "combine/match_rows.h"
#include "replay/analysis.h"
#include "statistics/permutation.h"

/* What a summary dropped from one run; all zero if nothing. */
typedef struct {
    bool dropped_rows, spares_named_rows;
    int64_t largest[AMOUNT_KINDS];
} run_gaps;

typedef struct {
    pool *pool;
    question question;
    const table *like;         /* has the columns of the analysis */
    int columns[AMOUNT_KINDS]; /* of those, the ones that are compared */
    row_matcher matcher;
    size_t runs[SIDES];
    VEC(run_gaps) gaps[SIDES]; /* by run, up to the last that has any */
    uint64_t real_rows;        /* whose self or total time changed by more than noise */
    bool omits_rebuilt;        /* leave out the rows that combine/minified.h cannot pair */
} comparison;

bool comparison_init(comparison *c, job *j, const question *asked);

/* Before the first rows: a compiler's pair across checkouts. */
static inline void comparison_suit_producer(comparison *c, producer_id writer)
{
    c->matcher.names_hold_paths =
        producer_traits_of[writer].compiles && question_keys(&c->question).count;
}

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

/* An empty table with the columns of the result. Its default order is by the column *delta. */
table *comparison_table(const comparison *c, const row_choice *choice, const char **delta);

static inline size_t compared_index(const table *t, compared_column which)
{
    return t->column_count - COMPARED_COLUMNS + which;
}

/* How to tell a change from noise. */
typedef struct {
    permutation_test permutations;
    int64_t sample_interval; /* or 0, where the times are not from samples */
} noise_test;

/* The quantity of that type with these values, as the test must see it. */
quantity noise_test_quantity(const noise_test *test, column_type type, const double *values);

/* Adds every row to the test, then judges them into `out`. Without a test, `noise` is null, as it
 * is for the rows that a rebuilt script of the matcher's `minified` has left over. A row
 * that a summary may have dropped from some run is left out of both, and the job fails if `out`
 * might have had to show it. */
bool comparison_finish(comparison *c, noise_test *test, table *out);

/* The same without a test, for a caller that can use rows that may have been dropped. Where a new
 * median is not known it is null. Where that of the base is not, it is an upper bound. Either makes
 * the delta null. */
bool comparison_finish_with_bounds(comparison *c, table *out);

#endif
