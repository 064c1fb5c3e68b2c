/* Says what filled each of any number of stretches of time, on any threads. It reads the samples
 * and slices itself, so that other threads and times cost nothing. */
#ifndef REPLAY_STRETCH_CONTENTS_H
#define REPLAY_STRETCH_CONTENTS_H

#include "replay/analysis.h"

typedef struct stretch_contents stretch_contents;

/* NULL on failure. */
stretch_contents *stretch_contents_create(aggregator *agg, bool wants_slices);

/* Stretches may overlap. Add all before the first look-up. */
void stretch_contents_add(stretch_contents *c, uint64_t index, uint32_t thread, int64_t start,
                          int64_t end);

/* The function, and the name of the slices, with the most self time. */
typedef struct {
    uint32_t function; /* or NO_ID */
    str slice;         /* without a pointer if there is none; lasts until the next look-up */
    int64_t function_time, slice_time;
} contents;

/* Indexes must ascend. One that was never added has no contents. */
contents stretch_contents_of(stretch_contents *c, uint64_t index);

#endif
