/* Pairs one thread's B and E events, in time order, into slices.
 *
 * Halves usually wait in LANE_HALVES until all are known. In a binary trace every slice is two of
 * them, and nearly all writers keep them in order. So where the file can be read again, they are
 * paired as they come, and the first that is out of order ends that pass. */
#ifndef COLLECT_PAIRING_H
#define COLLECT_PAIRING_H

#include "collect/open_halves.h"
#include "trace/half_lanes.h"

typedef struct pairing {
    trace *trace;
    uint32_t thread;
    open_halves open;
    buffer scratch, args;
    bool is_binary;
    bool makes_slices;       /* or it pairs only for the sizes, or for a second pass */
    int64_t last_ended_task; /* the latest start of one on the thread, or UNKNOWN */
    record last_half;        /* without its blob */

    /* An outline needs no inner slices, so each waits here for one that ends around it. */
    VEC(record) held;
} pairing;

/* The open slices that start at `start` or later were still running at `end`. */
typedef struct {
    int64_t start, end;
} still_running;

pairing pairing_for(trace *t, pool *p, uint32_t thread, bool is_binary);
void pairing_take_half(pairing *p, const record *half, bool is_task);

/* At the end of the thread: the first for each half that is still open, and then the second. */
bool pairing_close_without_end(pairing *p, slice_half begin, still_running running);
void pairing_add_held_slices(pairing *p);

/* For a half of a binary trace, while `early.is_tried`. */
void pair_early(trace *t, uint32_t thread, const record *half, bool is_task);

#endif
