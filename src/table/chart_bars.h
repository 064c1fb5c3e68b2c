/* The bars of a flame chart in time order, and how they are thinned to a level of detail.
 *
 * A bar is one call or slice. Bars come in the order in which they end, children before their
 * parent. Those that are too narrow to keep are merged into fillers, which say where the chart has
 * lost something, and how much. */
#ifndef TABLE_CHART_BARS_H
#define TABLE_CHART_BARS_H

#include "table/table.h"

typedef struct {
    int64_t start, end; /* from time zero */
    int64_t busy;       /* its length; or for a filler, that of the outermost bars in it */
    uint32_t depth;
    uint32_t rows;        /* for a filler, how many rows its bars took; else 0 */
    double magnification; /* how much finer than elsewhere the chart is here; at least 1 */
} chart_bar;

/* Both are lengths of time where nothing is magnified. */
typedef struct {
    double least_weight; /* of a bar that is kept */
    double grain;        /* fillers are a few times this long, and reach over shorter gaps */
} chart_detail;

/* A bar never weighs more than its parent, so whatever is kept has its callers. Depth counts
 * against it, so that a deep stack loses its top before anything else goes. */
static inline double chart_bar_weight(const chart_bar *bar)
{
    return (double)(bar->end - bar->start) * bar->magnification * 64 / (64.0 + bar->depth);
}

/* Start with the first three set. */
typedef struct {
    pool *pool;
    chart_detail detail;
    VEC(chart_bar) fillers; /* in time order; they are final once a bar is kept, and at the end */
} bar_thinner;

/* Takes the next bar or filler. If it is kept, write and empty `fillers` before writing it. */
bool thinner_keeps(bar_thinner *t, const chart_bar *bar);

/* The same at one stroke for a bar that is too light, and the bars that end with it, each inside
 * the one before. `count` is how many they are in all. */
void thinner_drop_nested(bar_thinner *t, const chart_bar *outermost_bar, uint32_t count);

/* A table of bars has these columns. A filler's frame is null, and so is `samples` for a slice. */
enum { CHART_BAR_COLUMN_COUNT = 12 };
extern const column chart_bar_columns[CHART_BAR_COLUMN_COUNT];

bool chart_bar_add(table *bars, const chart_bar *bar, call_frame frame, cell kind, bool is_sampled);
chart_bar chart_bar_of(const cell *row);

#endif
