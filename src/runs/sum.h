/* Adds up the answers about the files of one run. Times and counts add up, and maxima take the
 * largest, as each column's `merge` says. */
#ifndef RUNS_SUM_H
#define RUNS_SUM_H

#include "query/answer_file.h"

typedef struct {
    const question *asked;
    table *rows;
    bool adds_up;  /* rows with one key become one */
    cell *metrics; /* the one row of stat, so far; else NULL */
    uint64_t file_count;
    int64_t longest_wall; /* of the files so far that ran at the same time */
    int64_t wall_of_logs; /* which is the run's, if it has any */
} answer_sum;

typedef struct {
    pool *pool;
    const plan *asked;
    answer_sum *answers; /* by question */
    bool has_traces;     /* beside any logs; for the caller to set */
    int64_t least_wall;  /* without a range; the same */
} run_sum;

/* `used` has each question as it was answered, or no analysis for one to leave out. Everything
 * lives in `p`, tables too. */
bool run_sum_init(run_sum *sum, pool *p, const plan *asked, const question *used);

/* Says that the rows which follow did not run at the same time as those before. */
void run_sum_start_later(run_sum *sum);

bool run_sum_add(run_sum *sum, size_t question_index, const cell *row);

/* The same for a row of a Ninja log; see query/ninja_logs.h. */
bool run_sum_add_of_log(run_sum *sum, size_t question_index, const cell *row);

/* A table for each question; NULL on failure. `name` becomes the path in rows of stat. */
table **run_sum_finish(run_sum *sum, str name);

#endif
