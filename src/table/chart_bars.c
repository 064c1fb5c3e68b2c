#include "table/chart_bars.h"

#include "table/frame_kind.h"

enum { GRAINS_OF_A_FILLER = 4 };

enum { BAR_START, BAR_END, BAR_BUSY, BAR_DEPTH, BAR_ROWS, BAR_MAGNIFICATION };

const column chart_bar_columns[CHART_BAR_COLUMN_COUNT] = {
    [BAR_START] = {"start_us", COLUMN_MOMENT},
    [BAR_END] = {"end_us", COLUMN_MOMENT},
    [BAR_BUSY] = {"busy_us", COLUMN_TIME},
    [BAR_DEPTH] = {"depth", COLUMN_INTEGER},
    [BAR_ROWS] = {"rows", COLUMN_INTEGER},
    [BAR_MAGNIFICATION] = {"magnification", COLUMN_REAL},
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_FIRST, ROLE_LINE},
    {"column", COLUMN_INTEGER, MERGE_FIRST, ROLE_COLUMN},
    {"samples", COLUMN_INTEGER, MERGE_FIRST, ROLE_SAMPLES},
    KIND_COLUMN(MERGE_FIRST),
};

bool chart_bar_add(table *bars, const chart_bar *bar, call_frame frame, cell kind, bool is_sampled)
{
    return table_add(bars, (cell[]){cell_number(bar->start), cell_number(bar->end),
                                    cell_number(bar->busy), cell_number(bar->depth),
                                    cell_number(bar->rows), cell_real(bar->magnification),
                                    cell_text(frame.name), cell_text(frame.url),
                                    cell_position(frame.line), cell_position(frame.column),
                                    is_sampled ? cell_number(0) : NULL_CELL, kind});
}

chart_bar chart_bar_of(const cell *row)
{
    return (chart_bar){row[BAR_START].number,          row[BAR_END].number,
                       row[BAR_BUSY].number,           (uint32_t)row[BAR_DEPTH].number,
                       (uint32_t)row[BAR_ROWS].number, real_of(row[BAR_MAGNIFICATION])};
}

static bool joins(const bar_thinner *t, const chart_bar *filler, const chart_bar *bar)
{
    const double grain = t->detail.grain / bar->magnification;
    return filler->depth == bar->depth && (double)(bar->start - filler->end) <= grain &&
           (double)(filler->end - filler->start) <= GRAINS_OF_A_FILLER * grain;
}

bool thinner_keeps(bar_thinner *t, const chart_bar *bar)
{
    if (!bar->rows && chart_bar_weight(bar) >= t->detail.least_weight)
        return true;
    chart_bar lost = *bar;
    lost.rows = (uint32_t)max_size(lost.rows, 1);
    /* The deeper fillers that came since the last kept bar are this bar's children. */
    for (; t->fillers.count && VEC_LAST(t->fillers).depth > lost.depth; t->fillers.count--)
        lost.rows = (uint32_t)max_size(lost.rows, VEC_LAST(t->fillers).rows + 1);
    chart_bar *last = t->fillers.count ? &VEC_LAST(t->fillers) : NULL;
    if (last && joins(t, last, &lost)) {
        last->end = lost.end;
        last->busy += lost.busy;
        last->rows = (uint32_t)max_size(last->rows, lost.rows);
    } else {
        (void)VEC_PUSH(t->pool, t->fillers, lost);
    }
    return false;
}

void thinner_drop_nested(bar_thinner *t, const chart_bar *outermost_bar, uint32_t count)
{
    chart_bar lost = *outermost_bar;
    lost.rows = count;
    for (; t->fillers.count && VEC_LAST(t->fillers).depth > lost.depth; t->fillers.count--)
        lost.rows = (uint32_t)max_size(lost.rows, VEC_LAST(t->fillers).rows +
                                                      VEC_LAST(t->fillers).depth - lost.depth);
    thinner_keeps(t, &lost);
}
