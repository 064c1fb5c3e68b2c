/* Hands out self time: each instant belongs to the slice that started last among those open. */
#ifndef REPLAY_SELF_TIME_H
#define REPLAY_SELF_TIME_H

#include "replay/analysis.h"

typedef struct {
    int64_t end, to;
    uint32_t key;
    bool may_overlap;
} nest_level;

/* All zero is empty. */
typedef struct {
    VEC(nest_level) open;
    int64_t clock; /* on the range's clock: all before it is handed out */
    uint64_t overlaps, first_overlap;
} nest;

/* Told each stretch of self time, in order. */
typedef void nest_spend(void *state, uint32_t key, int64_t from, int64_t to);

ALWAYS_INLINE void nest_spend_until(nest *n, int64_t to, nest_spend *spend, void *state)
{
    if (to > n->clock)
        spend(state, VEC_LAST(n->open).key, n->clock, to);
    n->clock = max64(n->clock, to);
}

/* Hands out the time up to the slice, and returns the key of its parent, or NO_ID. */
ALWAYS_INLINE uint32_t nest_advance(nest *n, const slice *s, nest_spend *spend, void *state)
{
    for (; n->open.count && VEC_LAST(n->open).end <= s->start; n->open.count--)
        nest_spend_until(n, VEC_LAST(n->open).to, spend, state);
    if (n->open.count)
        nest_spend_until(n, s->from, spend, state);
    n->clock = s->from;
    /* An open slice that ends before the new one overlaps it, and will never get self time again.
     */
    if (UNLIKELY(n->open.count && VEC_LAST(n->open).end < s->end)) {
        bool is_faulty = false;
        for (; n->open.count && VEC_LAST(n->open).end < s->end; n->open.count--)
            is_faulty |= !VEC_LAST(n->open).may_overlap && !(s->classes & MAY_OVERLAP);
        if (is_faulty && (n->overlaps++ == 0 || slice_of(s).offset < n->first_overlap))
            n->first_overlap = slice_of(s).offset;
    }
    return n->open.count ? VEC_LAST(n->open).key : NO_ID;
}

ALWAYS_INLINE void nest_push(nest *n, pool *p, const slice *s, uint32_t key)
{
    (void)VEC_PUSH(p, n->open, (nest_level){s->end, s->to, key, s->classes & MAY_OVERLAP});
}

ALWAYS_INLINE void nest_end_thread(nest *n, nest_spend *spend, void *state)
{
    for (; n->open.count; n->open.count--)
        nest_spend_until(n, VEC_LAST(n->open).to, spend, state);
}

static inline void nest_warn_of_overlaps(const nest *n, job *j)
{
    job_warn_at_least(j, WARN_OVERLAP, n->first_overlap, n->overlaps);
}

/* The time under any of a series of slices. All zero is empty; start afresh for each thread. */
typedef struct {
    int64_t until;
} coverage;

/* How much the slice adds. */
ALWAYS_INLINE int64_t coverage_add(coverage *c, const slice *s)
{
    const int64_t added = max64(0, s->to - max64(s->from, c->until));
    c->until = max64(c->until, s->to);
    return added;
}

/* Picks out the slices of a series that lie inside no other. Start each thread from NOTHING_OPEN.
 */
typedef struct {
    int64_t until;
} outermost;

#define NOTHING_OPEN ((outermost){INT64_MIN})

ALWAYS_INLINE bool outermost_covers(const outermost *o, const slice *s)
{
    return s->start < o->until;
}

ALWAYS_INLINE bool outermost_add(outermost *o, const slice *s)
{
    if (outermost_covers(o, s))
        return false;
    o->until = s->end;
    return true;
}

#endif
