/* Picks a median or a percentile out of sorted values as they pass, so that none need be kept. */
#ifndef STATISTICS_QUANTILE_H
#define STATISTICS_QUANTILE_H

#include <math.h>

#include "base/bits.h"

/* A quantile is the mean of the values at two places, counted from 0. They may be the same. */
typedef struct {
    uint64_t first_at, second_at;
    uint64_t seen;
    int64_t first, second;
} quantile;

/* The values may come in rising or in falling order. */
static inline quantile quantile_median(uint64_t count)
{
    return (quantile){(count - 1) / 2, count / 2};
}

/* By nearest rank, of rising values. Counting in whole numbers keeps 99.9% of 1,000 at 999. */
static inline quantile quantile_percentile(uint64_t count, double percent)
{
    const uint64_t parts_in_percent = 1000000000, parts = 100 * parts_in_percent;
    const __uint128_t share = (uint64_t)llround(percent * (double)parts_in_percent);
    const uint64_t rank = (uint64_t)((share * count + parts - 1) / parts), at = rank ? rank - 1 : 0;
    return (quantile){at, at};
}

static inline void quantile_add_many(quantile *q, int64_t value, uint64_t count)
{
    if (q->seen <= q->first_at && q->first_at - q->seen < count)
        q->first = value;
    if (q->seen <= q->second_at && q->second_at - q->seen < count)
        q->second = value;
    q->seen += count;
}

static inline void quantile_add(quantile *q, int64_t value)
{
    quantile_add_many(q, value, 1);
}

/* Rounded down, and 0 if there were no values. */
static inline int64_t quantile_value(const quantile *q)
{
    const int64_t low = min64(q->first, q->second);
    return low + (max64(q->first, q->second) - low) / 2;
}

#endif
