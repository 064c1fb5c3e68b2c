/* The slices that were still running when the recording stopped, outermost first. */
#include "analysis/registry.h"

static const column columns[] = {
    START_COLUMN, DUR_COLUMN, {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME}};

static void finish(analysis_run *run)
{
    spool_cursor slices = open_lane(run, LANE_UNFINISHED);
    for (const record *r; (r = spool_cursor_next(&slices));) {
        const unfinished_slice s = unfinished_slice_unpack(r);
        if (run->view->selection->chosen[s.thread] &&
            view_shows(run->view, s.thread, s.label, s.start, s.dur))
            table_add(run->out, (cell[]){start_cell(run, s.start), cell_number(s.dur),
                                         label_cell(run, s.label)});
    }
}

const analysis unfinished_slices = {
    COLUMNS(columns),
    .sort_by = ROLE_START,
    .needs = NEED_HALVES,
    .on_end = finish,
};
