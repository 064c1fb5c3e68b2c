/* Medians of any number of lengths, in any number of groups, through a spool. */
#ifndef SPOOL_MEDIAN_H
#define SPOOL_MEDIAN_H

#include "spool/spool.h"

static inline bool median_add(spool *s, uint32_t lane, uint32_t group, int64_t length)
{
    return spool_add(s, lane, &(record){.time = group, .dur = length});
}

/* Reads the next group, which must have `count` lengths. Groups come in order of their numbers. */
static inline int64_t median_take(spool_cursor *c, uint64_t count)
{
    int64_t upper = 0, lower = 0;
    const record *r;
    for (uint64_t i = 0; i < count && (r = spool_cursor_next(c)); i++) {
        upper = i == (count - 1) / 2 ? r->dur : upper;
        lower = i == count / 2 ? r->dur : lower;
    }
    return lower + (upper - lower) / 2;
}

#endif
