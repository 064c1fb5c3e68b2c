/* The bars of a flame chart at one zoom. Those that are thinner than a grain are merged: each row
 * has at most one of them for each grain of time. So their number depends on the pixels alone. */
#ifndef TABLE_MERGED_BARS_H
#define TABLE_MERGED_BARS_H

#include "base/vec.h"

typedef struct {
    int64_t start, end; /* from time zero */
    int64_t busy;       /* the lengths of the bars in it, added up */
    uint64_t count;     /* of those; with 1 it is a bar as it was recorded */
    uint32_t depth;
    uint32_t frame; /* of the one with the most time */
} merged_bar;

typedef void merged_bar_visitor(void *state, const merged_bar *bar);

typedef struct {
    merged_bar bar; /* its count is 0 while there is none */
    int64_t until;  /* where its grain ends */
    int64_t most_busy;
} open_merge;

/* Start with the first four set. */
typedef struct {
    pool *pool;
    int64_t grain;
    merged_bar_visitor *give;
    void *state;
    VEC(open_merge) rows;
} bar_merger;

static inline bool bar_is_thin(const merged_bar *bar, int64_t grain)
{
    return bar->count > 1 || bar->end - bar->start < grain;
}

/* False if the bar would vanish behind another, so that its frame need not be looked up. */
static inline bool merger_needs_frame(const bar_merger *m, const merged_bar *bar)
{
    const open_merge *open = bar->depth < m->rows.count ? &m->rows.items[bar->depth] : NULL;
    return !open || !open->bar.count || bar->start >= open->until || bar->busy > open->most_busy;
}

/* The bars of a row must come in time order, and are given in it. */
void merger_add(bar_merger *m, const merged_bar *bar);
void merger_finish(bar_merger *m);

#endif
