/* Tests many quantities at once for a change between two sides of runs, so that the chance of even
 * one false alarm among all of them stays small. This is Westfall and Young's max-T test.
 *
 * If nothing changed, it is arbitrary which runs are called new. So the test splits the runs into
 * two sides in every other way too, and notes for each split the highest score of any quantity. A
 * change is real if few splits reach its score. docs/runs-and-noise.md has the score and the
 * measured rates. */
#ifndef STATISTICS_PERMUTATION_H
#define STATISTICS_PERMUTATION_H

#include "base/pool.h"

/* The strictest level that four runs a side can reach, since they split in only 35 ways. */
#define FALSE_ALARM_LEVEL 0.03

/* Where there are more, this many are drawn at random, from a fixed seed. */
enum { MOST_SPLITS = 1024 };

typedef struct {
    uint64_t bits[MOST_SPLITS / 64];
} split_set;

typedef struct {
    size_t base_count, new_count, split_count;
    split_set *is_new; /* by run: the splits that call it new */
    double *highest;   /* by split */
    double *sums, *scaled, *sorted;
} permutation_test;

/* One number for each run, those of the base first. None is negative. */
typedef struct {
    const double *values;
    double step;     /* the smallest amount that can be measured; above 0 */
    bool is_sampled; /* each step is a sample, which comes by chance */
} quantity;

/* Each side has at least two runs. */
bool permutation_init(permutation_test *t, pool *p, size_t base_count, size_t new_count);

/* Add every quantity before asking about any. */
void permutation_add(permutation_test *t, quantity q);

/* The chance that equal sides would show so clear a change, up or down, in any of the quantities.
 */
double permutation_p_value(permutation_test *t, quantity q);

#endif
