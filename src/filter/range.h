/* A set of stretches of time.
 *
 * Clipping is a change of clock: range_measure(t) is how much of the set lies before t. On that
 * clock the parts outside vanish and nesting is unchanged, so no analysis has to know of ranges. */
#ifndef FILTER_RANGE_H
#define FILTER_RANGE_H

#include "base/units.h"
#include "spool/paged.h"

typedef struct {
    int64_t start, end; /* half open */
    int64_t before;     /* the length of those before it */
} stretch;

typedef struct {
    paged earlier; /* every stretch but the last */
    uint64_t count;
    stretch last;
    stretch recent;                    /* the earlier one that range_locate() last gave */
    int64_t recent_from, recent_until; /* the times for which it is the answer */
} range;

/* Empty. NULL on failure. */
range *range_create(pool *p);
range *range_of_everything(pool *p);

/* Add in order of start, and all before the first look-up. Overlaps are united. */
bool range_add(range *r, int64_t start, int64_t end);

range *range_intersect(pool *p, range *a, range *b);
range *range_union(pool *p, range *a, range *b);
range *range_complement(pool *p, range *r);

stretch range_stretch(range *r, uint64_t index);

/* The last stretch that starts at or before `time`, or else the first. */
stretch range_locate(range *r, int64_t time);

ALWAYS_INLINE int64_t range_measure(range *r, int64_t time)
{
    const stretch s = LIKELY(r->count <= 1) ? r->last : range_locate(r, time);
    return s.before + max64(min64(time, s.end), s.start) - s.start;
}

ALWAYS_INLINE bool range_contains(range *r, int64_t time)
{
    const stretch s = LIKELY(r->count <= 1) ? r->last : range_locate(r, time);
    return time >= s.start && time < s.end;
}

/* Something without length overlaps the range if it lies in it. */
static inline bool range_overlaps(range *r, int64_t start, int64_t end)
{
    return range_contains(r, start) || range_measure(r, end) > range_measure(r, start);
}

/* The inverse of range_measure(). */
int64_t range_time_at(range *r, int64_t measure);

#endif
