/* How far the frames of packages and of the runtime fill a call tree. */
#ifndef ANALYSIS_SAMPLES_LIBRARIES_H
#define ANALYSIS_SAMPLES_LIBRARIES_H

#include "replay/analysis.h"

/* How many frames of a stack are whose. */
typedef struct {
    uint16_t own, packages, runtime;
    bool is_known;
} frame_owners;

/* All zero is empty. */
typedef struct {
    VEC(frame_owners) by_stack, by_frame;
    VEC(uint32_t) unknown;
    struct {
        double time, with_own_code;    /* in which any JavaScript ran; and some was the program's */
        double own, packages, runtime; /* frames, times how long each was on the stack */
    } sums;
} library_shares;

/* `stack` may be NO_ID. */
void library_shares_add(library_shares *l, const aggregator *agg, uint32_t stack, int64_t time);

/* Empties it. The cell is the --hide that would leave the program's own frames, or null if the
 * others are not in their way. */
cell library_shares_take(library_shares *l);

/* One row with that cell, for the whole range. */
extern const analysis library_frames;

#endif
