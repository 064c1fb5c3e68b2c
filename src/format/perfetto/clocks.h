/* Brings the times of all clocks onto one, by the snapshots that read several at once. */
#ifndef FORMAT_PERFETTO_CLOCKS_H
#define FORMAT_PERFETTO_CLOCKS_H

#include "base/units.h"
#include "base/vec.h"

enum { CLOCK_ID_MONOTONIC = 3, CLOCK_ID_BOOTTIME = 6 };

/* These give UNKNOWN for an UNKNOWN time, and for a result that is out of limits. */

static inline int64_t time_scaled(int64_t time, int64_t unit)
{
    int64_t product;
    return time == UNKNOWN || __builtin_mul_overflow(time, unit, &product) ||
                   !time_in_limits(product)
               ? UNKNOWN
               : product;
}

static inline int64_t time_shifted(int64_t time, int64_t by)
{
    int64_t sum;
    return time == UNKNOWN || by == UNKNOWN || __builtin_add_overflow(time, by, &sum) ||
                   !time_in_limits(sum)
               ? UNKNOWN
               : sum;
}

static inline int64_t stamp_in_ns(uint64_t stamp, int64_t unit_ns)
{
    return stamp > INT64_MAX ? UNKNOWN : time_scaled((int64_t)stamp, unit_ns);
}

/* From this reading on, a clock is that far behind the trace's. */
typedef struct {
    int64_t reading, lag;
} clock_anchor;

typedef struct {
    uint32_t id;
    int64_t unit_ns;
    bool is_pinned; /* it was used before any snapshot tied it, and must not jump afterwards */
    VEC(clock_anchor) anchors;
} global_clock;

/* Start from (clock_table){.pool = p}. The first clock is the trace's. */
typedef struct {
    pool *pool;
    VEC(global_clock) clocks;
    bool has_new_pin; /* for the caller to warn of, and to reset */
} clock_table;

/* A clock of one writer is tied to a global one by its latest snapshot. */
typedef struct {
    uint32_t id, partner;
    int64_t unit_ns, reading, lag; /* the reading may be UNKNOWN after an overflow */
    bool is_incremental;
    uint32_t first_partner; /* these two are of its first snapshot */
    int64_t first_lag;
} sequence_clock;

typedef VEC(sequence_clock) sequence_clocks;

/* False if the snapshot is damaged. */
bool clocks_take_snapshot(clock_table *table, sequence_clocks *own, str snapshot);

static inline bool clock_is_of_sequence(uint32_t id)
{
    return id >= 64 && id < 128;
}

/* A time on some global clock, or the bare stamp on a writer's clock that has had no snapshot yet.
 * It is UNKNOWN if it overflowed. */
typedef struct {
    int64_t ns;
    uint32_t clock;
    /* Chrome's own clock is a global one cut to microseconds. What lies below those is only the
     * remainder at its last snapshot. */
    bool in_micros;
} clock_time;

sequence_clock *clocks_find_own(const sequence_clocks *own, uint32_t id);
clock_time clocks_read_global(const clock_table *table, uint32_t clock, uint64_t stamp);
int64_t clocks_convert_other(clock_table *table, clock_time time);

/* For when no more snapshots will come. A global clock that none has tied is pinned. */
int64_t clocks_convert_at_last(clock_table *table, const sequence_clocks *own, clock_time time);

/* Every stamp must pass through here, since it may advance an incremental clock. */
ALWAYS_INLINE clock_time clocks_read(const clock_table *table, sequence_clocks *own, uint32_t clock,
                                     uint64_t stamp)
{
    sequence_clock *known = own->items;
    if (UNLIKELY(own->count == 0 || known->id != clock) && !(known = clocks_find_own(own, clock)))
        return clocks_read_global(table, clock, stamp);
    int64_t ns = stamp_in_ns(stamp, known->unit_ns);
    if (known->is_incremental)
        ns = known->reading = time_shifted(known->reading, ns);
    return (clock_time){time_shifted(ns, known->lag), known->partner,
                        known->unit_ns == US && (uint64_t)known->lag < US};
}

ALWAYS_INLINE bool clocks_is_of_trace(const clock_table *table, clock_time time)
{
    return table->clocks.count && time.clock == table->clocks.items[0].id;
}

/* On the trace's clock. UNKNOWN if it overflows, or if no snapshot has tied its clock yet. */
ALWAYS_INLINE int64_t clocks_convert(clock_table *table, clock_time time)
{
    return LIKELY(clocks_is_of_trace(table, time)) || time.ns == UNKNOWN
               ? time.ns
               : clocks_convert_other(table, time);
}

#endif
