/* Adds records straight to a trace's lanes. Only the thread that commits or resolves may. */
#ifndef TRACE_ADDING_H
#define TRACE_ADDING_H

#include "trace/file_lanes.h"
#include "trace/trace.h"

static inline bool add_to_lane(trace *t, uint32_t lane, record r)
{
    return spool_add(&t->spool, lane, &r);
}

static inline bool note_pair(trace *t, event_pair pair)
{
    return !(t->needs & NEED_PAIRS) ||
           add_to_lane(t, LANE_PAIRS, event_pair_pack(&pair, &t->packed_pair));
}

/* The collector leaves the size of a binary trace's halves to the step that finds their names. */
static inline void note_binary_size(trace *t, event_size size)
{
    if (t->needs & NEED_SIZES)
        add_to_lane(t, LANE_SIZES, event_size_pack(&size));
}

static inline void note_for_second_pass(trace *t, whole_slice whole)
{
    if (t->needs & NEED_TEXT)
        add_to_lane(t, LANE_WHOLE_SLICES, whole_slice_pack(&whole));
}

#endif
