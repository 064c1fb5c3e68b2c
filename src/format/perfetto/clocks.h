/* Brings the times of all clocks onto one, by the snapshots that read several at once. */
#ifndef FORMAT_PERFETTO_CLOCKS_H
#define FORMAT_PERFETTO_CLOCKS_H

#include "base/units.h"
#include "base/vec.h"

enum { CLOCK_ID_MONOTONIC = 3, CLOCK_ID_BOOTTIME = 6 };

/* From this reading on, a clock is that far behind the trace's. */
typedef struct {
    int64_t reading, lag;
} clock_anchor;

typedef struct {
    uint64_t id;
    int64_t unit_ns;
    bool is_pinned; /* it was used before any snapshot tied it, and must not jump afterwards */
    VEC(clock_anchor) anchors;
} global_clock;

/* Start from (clock_table){.pool = p}. The first clock is the trace's. */
typedef struct {
    pool *pool;
    VEC(global_clock) clocks;
    uint64_t guesses; /* how many clocks are pinned */
} clock_table;

/* A clock of one writer is tied to a global one by its latest snapshot. */
typedef struct {
    uint64_t id, partner;
    int64_t unit_ns, reading, lag; /* the reading may be UNKNOWN after an overflow */
    bool is_incremental;
} sequence_clock;

typedef VEC(sequence_clock) sequence_clocks;

/* False if the snapshot is damaged. */
bool clocks_take_snapshot(clock_table *table, sequence_clocks *own, str snapshot);

static inline bool clock_is_of_sequence(uint64_t id)
{
    return id >= 64 && id < 128;
}

/* A time on some global clock. It is UNKNOWN if it overflowed or its clock does not exist. */
typedef struct {
    uint64_t clock;
    int64_t ns;
    /* Chrome's own clock is a global one cut to microseconds. What lies below those is only the
     * remainder at its last snapshot. */
    bool in_micros;
} clock_time;

/* Every stamp must pass through here, since it may advance an incremental clock. */
clock_time clocks_read(const clock_table *table, sequence_clocks *own, uint64_t clock,
                       uint64_t stamp);

/* On the trace's clock, or UNKNOWN. */
int64_t clocks_convert(clock_table *table, clock_time time);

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

#endif
