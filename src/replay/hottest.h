/* Finds the function with the most self time in a stretch, and forgets it in time proportional to
 * the functions that were met. */
#ifndef REPLAY_HOTTEST_H
#define REPLAY_HOTTEST_H

#include "replay/analysis.h"

/* All zero is empty. */
typedef struct {
    VEC(int64_t) by_frame; /* the time, counted from 1 so that 0 means not met */
    VEC(uint32_t) met;
} hottest;

void hottest_add(hottest *h, pool *p, uint32_t frame, int64_t time);

/* The function that a sample counts for, or NO_ID if that is not JavaScript. */
uint32_t sample_function(const view *v, const seen_sample *s);

/* Empties it. NO_ID if there was nothing. The ids are those of `keys`, whose texts break ties. */
uint32_t hottest_take_among(hottest *h, const dict *keys, int64_t *time);

static inline uint32_t hottest_take(hottest *h, const trace *t, int64_t *time)
{
    return hottest_take_among(h, &t->frames, time);
}

#endif
