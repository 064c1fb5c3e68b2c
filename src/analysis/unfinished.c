/* The slices that were still running when the recording stopped, outermost first. */
#include "analysis/unfinished.h"

#include "analysis/registry.h"

static const column columns[] = {
    START_COLUMN, DUR_COLUMN, {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME}};

static bool next_shown(const aggregator *agg, spool_cursor *slices, unfinished_slice *s)
{
    for (const record *r; (r = spool_cursor_next(slices));) {
        *s = unfinished_slice_unpack(r);
        if (agg->view->selection->chosen[s->thread] &&
            view_shows(agg->view, s->thread, s->label, s->start, s->dur))
            return true;
    }
    return false;
}

bool shows_unfinished_slice(aggregator *agg)
{
    if (spool_count(&agg->trace->spool, LANE_UNFINISHED) == 0)
        return false;
    spool_cursor slices = open_lane(agg, LANE_UNFINISHED);
    return next_shown(agg, &slices, &(unfinished_slice){0});
}

static void finish(aggregator *agg)
{
    spool_cursor slices = open_lane(agg, LANE_UNFINISHED);
    for (unfinished_slice s; next_shown(agg, &slices, &s);)
        table_add(agg->out,
                  (cell[]){start_cell(agg, s.start), cell_number(s.dur), label_cell(agg, s.label)});
}

const analysis unfinished_slices = {
    .id = "unfinished_slices",
    COLUMNS(columns),
    .sort_by = ROLE_START,
    .needs = NEED_HALVES,
    .on_end = finish,
};
