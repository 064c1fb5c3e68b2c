/* Which frame of a diff's base is which of its new side. Lines, URLs and checkouts move from build
 * to build, so frames that are left over pair by less and less, where each side has one candidate.
 */
#ifndef RENDER_FLAME_PAIRS_H
#define RENDER_FLAME_PAIRS_H

#include "base/dict.h"
#include "table/table.h"

/* A graph of one tree has only the new side. */
typedef enum { FLAME_NEW, FLAME_BASE, FLAME_SIDES } flame_side;

typedef struct {
    uint8_t sides;    /* a bit for each side that has it, or has its partner */
    uint32_t partner; /* the frame that stands for both; itself if it has none */
    bool is_slice;
} frame_pairing;

/* By the id of a frame. */
typedef VEC(frame_pairing) frame_pairings;

static inline bool is_on_both_sides(frame_pairing own)
{
    return own.sides == (1u << FLAME_SIDES) - 1;
}

/* `frames` is keyed by frame_to_key(). */
bool pair_moved_frames(pool *p, const dict *frames, frame_pairings *pairings);

#endif
