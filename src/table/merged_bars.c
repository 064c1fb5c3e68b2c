#include "table/merged_bars.h"

#include "base/units.h"

static void close_merge(bar_merger *m, open_merge *open)
{
    if (open->bar.count)
        m->give(m->state, &open->bar);
    open->bar.count = 0;
}

/* Grains lie at fixed times, so that a chart does not shimmer as it is panned. */
static int64_t end_of_grain(int64_t time, int64_t grain)
{
    const int64_t into = time % grain;
    return time - into + (into < 0 ? 0 : grain);
}

void merger_add(bar_merger *m, const merged_bar *bar)
{
    if (!VEC_COVER(m->pool, m->rows, bar->depth))
        return;
    open_merge *open = &m->rows.items[bar->depth];
    if (!bar_is_thin(bar, m->grain)) {
        close_merge(m, open);
        m->give(m->state, bar);
    } else if (open->bar.count == 0 || bar->start >= open->until) {
        close_merge(m, open);
        *open = (open_merge){*bar, end_of_grain(bar->start, m->grain), bar->busy};
    } else {
        if (bar->busy > open->most_busy) {
            open->bar.frame = bar->frame;
            open->most_busy = bar->busy;
        }
        open->bar.end = bar->end;
        open->bar.busy = sum_capped(open->bar.busy, bar->busy);
        open->bar.count += bar->count;
    }
}

void merger_finish(bar_merger *m)
{
    for (size_t depth = 0; depth < m->rows.count; depth++)
        close_merge(m, &m->rows.items[depth]);
}
