/* Medians of any number of lengths, in any number of groups, through a spool. */
#ifndef SPOOL_MEDIAN_H
#define SPOOL_MEDIAN_H

#include "spool/spool.h"
#include "statistics/quantile.h"

static inline bool median_add(spool *s, uint32_t lane, uint32_t group, int64_t length)
{
    return spool_add(s, lane, &(record){.time = group, .dur = length});
}

/* Reads the next group, which must have `count` lengths. Groups come in order of their numbers. */
static inline int64_t median_take(spool_cursor *c, uint64_t count)
{
    quantile median = quantile_median(count);
    for (const record *r; median.seen < count && (r = spool_cursor_next(c));)
        quantile_add(&median, r->dur);
    return quantile_value(&median);
}

#endif
