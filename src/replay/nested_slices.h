/* Tells an analysis, as each slice starts, where it lies among the others and what its self time
 * will be. Memory is bounded however many slices there are.
 *
 * Only those in the range get an id. */
#ifndef REPLAY_NESTED_SLICES_H
#define REPLAY_NESTED_SLICES_H

#include "replay/analysis.h"

typedef struct {
    int64_t id;        /* from 1, in the order of the replay */
    int64_t parent_id; /* UNKNOWN if it has no parent in the range */
    int64_t depth;     /* 0 for a slice that lies inside no other */
    int64_t self;      /* UNKNOWN unless self times were asked for */
} slice_nesting;

/* A self time is that of the whole slice, or what the range leaves of it. */
typedef enum { NO_SELF_TIMES, WHOLE_SELF_TIMES, SELF_TIMES_IN_RANGE } self_times;

typedef struct nested_slices nested_slices;

/* Call it in on_begin. Self times cost a replay of their own, which happens here. The result lives
 * in the aggregator's pool. On failure it is NULL, and the aggregator gets no further callbacks. */
nested_slices *nested_slices_create(const aggregator *agg, self_times wanted);

/* Call it in on_slice, for every slice. False for one outside the range, and on failure. */
bool nested_slices_add(nested_slices *n, const slice *s, slice_nesting *out);

/* Call it in on_thread_end. It warns of slices that overlap without nesting. */
void nested_slices_end_thread(nested_slices *n);

#endif
