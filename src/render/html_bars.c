#include "render/html_bars.h"

#include <math.h>

#include "table/chart_bars.h"
#include "json/number.h"

/* After this many, only fillers are left, however deep the stacks around a focus are. */
enum { MOST_HALVINGS_WITH_BARS = 10 };

typedef struct {
    data_writer *writer;
    bar_thinner thinner;
    bool has_begun;
    int64_t depth, end;  /* of the last bar */
    VEC(int64_t) starts; /* by depth: of the first child of the bar that ends next above it */
} bar_writer;

static void put_time(output *out, int64_t ns)
{
    buffer_add_char(&out->text, ',');
    json_add_micros(&out->text, ns);
}

/* Times are written as differences, most of which are 0. */
static void put_bar(bar_writer *b, const chart_bar *bar, int64_t frame)
{
    output *out = &b->writer->json;
    const int64_t depth = bar->depth;
    if (!VEC_COVER(b->thinner.pool, b->starts, bar->depth + 1))
        return;
    const bool has_children = depth < b->depth;
    const int64_t lead =
                      has_children ? b->starts.items[depth + 1] - bar->start : bar->start - b->end,
                  tail = has_children ? bar->end - b->end : bar->end - bar->start;
    put(out, b->has_begun ? "," : "");
    json_add_integer(&out->text, depth - b->depth);
    buffer_add_char(&out->text, ',');
    json_add_integer(&out->text, frame);
    put_time(out, lead);
    put_time(out, tail);
    if (bar->rows)
        put_time(out, bar->end - bar->start - bar->busy);
    for (int64_t below = b->depth + 1; below <= depth; below++)
        b->starts.items[below] = UNKNOWN;
    if (b->starts.items[depth] == UNKNOWN)
        b->starts.items[depth] = bar->start;
    b->has_begun = true;
    b->depth = depth;
    b->end = bar->end;
}

static void put_fillers(bar_writer *b)
{
    for (size_t i = 0; i < b->thinner.fillers.count; i++)
        put_bar(b, &b->thinner.fillers.items[i], -(int64_t)b->thinner.fillers.items[i].rows);
    b->thinner.fillers.count = 0;
}

/* A chart that was whole has no least weight to double, so it starts from a part of its grain. */
static chart_detail detail_of(const draft *d, const cell *chart)
{
    const double weight = real_of(chart[CHART_LEAST_WEIGHT]), grain = real_of(chart[CHART_GRAIN]);
    if (d->halvings == 0)
        return (chart_detail){weight, grain};
    return (chart_detail){d->halvings > MOST_HALVINGS_WITH_BARS
                              ? INFINITY
                              : ldexp(fmax(weight, grain / 16), (int)d->halvings),
                          ldexp(grain, (int)d->halvings)};
}

void put_bars_of_charts(data_writer *w, const html_timeline *timeline)
{
    table *all = timeline->tables[TABLE_OF_BARS];
    table_cursor charts = table_open(timeline->tables[TABLE_OF_CHARTS]), bars = table_open(all);
    const char *opening = "[";
    put(&w->json, "[");
    for (const cell *chart; (chart = table_next(&charts)); opening = ",[") {
        bar_writer b = {w, {w->draft->pool, detail_of(w->draft, chart)}};
        put(&w->json, opening);
        const cell *row;
        for (int64_t left = chart[CHART_ROWS].number;
             left && writer_flow(w) && (row = table_next(&bars)); left--) {
            const chart_bar bar = chart_bar_of(row);
            if (!thinner_keeps(&b.thinner, &bar))
                continue;
            put_fillers(&b);
            put_bar(&b, &bar, writer_frame_of_row(w, all, row));
        }
        put_fillers(&b);
        put(&w->json, "]");
        pool_free(w->draft->pool, b.thinner.fillers.items);
    }
    table_close(&bars);
    put(&w->json, "]");
}
