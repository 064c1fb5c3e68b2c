/* Order statistics, and a significance test that assumes nothing about the shape of the noise. */
#ifndef STATISTICS_STATISTICS_H
#define STATISTICS_STATISTICS_H

#include "base/pool.h"

/* Fewer runs on a side cannot reach p < 0.05, even when every one is slower than every other. */
enum { FEWEST_RUNS_TO_TEST = 4 };

#define SIGNIFICANCE 0.05
#define CLEAR_MARGIN 1.05

/* A number below `bound`, which is at most 2^32. A fixed seed in *state gives the same on any
 * machine. */
static inline size_t seeded_below(uint64_t *state, size_t bound)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(((*state >> 32) * bound) >> 32);
}

void sort_numbers(double *values, size_t count);

/* Of sorted values, at least one. The median of an even number is the mean of the middle two. */
double median_of(const double *sorted, size_t count);
double percentile_of(const double *sorted, size_t count, int percent); /* by nearest rank */

/* One-sided Mann-Whitney test on sorted values: the chance of `larger` ranking this high or higher
 * if both came from one distribution. Exact, ties included, up to 60 values in all; beyond that the
 * normal approximation. A failure of the pool gives 1. */
double chance_of_being_larger(pool *p, const double *larger, size_t larger_count,
                              const double *others, size_t other_count);

/* Whether, with one value of one side left out, each of `larger` exceeds all the others by the
 * margin. One odd run among five is enough to keep the test above from its level. Both sides are
 * sorted, and have at least two values. */
bool is_clearly_larger(const double *larger, const double *others, size_t other_count);

#endif
