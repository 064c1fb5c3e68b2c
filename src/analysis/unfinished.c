/* The slices that were still running when the recording stopped, outermost first. */
#include "analysis/unfinished.h"

#include "analysis/registry.h"

static const column columns[] = {
    START_COLUMN, DUR_COLUMN, {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME}};

static bool next_shown(const analysis_run *run, spool_cursor *slices, unfinished_slice *s)
{
    for (const record *r; (r = spool_cursor_next(slices));) {
        *s = unfinished_slice_unpack(r);
        if (run->view->selection->chosen[s->thread] &&
            view_shows(run->view, s->thread, s->label, s->start, s->dur))
            return true;
    }
    return false;
}

bool shows_unfinished_slice(analysis_run *run)
{
    if (spool_count(&run->trace->spool, LANE_UNFINISHED) == 0)
        return false;
    spool_cursor slices = open_lane(run, LANE_UNFINISHED);
    return next_shown(run, &slices, &(unfinished_slice){0});
}

static void finish(analysis_run *run)
{
    spool_cursor slices = open_lane(run, LANE_UNFINISHED);
    for (unfinished_slice s; next_shown(run, &slices, &s);)
        table_add(run->out,
                  (cell[]){start_cell(run, s.start), cell_number(s.dur), label_cell(run, s.label)});
}

const analysis unfinished_slices = {
    .id = "unfinished_slices",
    COLUMNS(columns),
    .sort_by = ROLE_START,
    .needs = NEED_HALVES,
    .on_end = finish,
};
