/* The slices that were still open when their writer died, outermost first. */
#include "analysis/registry.h"

static const column columns[] = {
    START_COLUMN, DUR_COLUMN, {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME}};

static void finish(analysis_run *run)
{
    spool_cursor slices = open_lane(run, LANE_UNFINISHED);
    for (const record *r; (r = spool_cursor_next(&slices));)
        if (run->view->selection->chosen[r->thread] &&
            view_shows(run->view, r->thread, r->label, r->cpu, r->dur))
            table_add(run->out, (cell[]){start_cell(run, r->cpu), cell_number(r->dur),
                                         label_cell(run, r->label)});
}

const analysis unfinished_slices = {
    COLUMNS(columns),
    .sort = "start_us",
    .needs = NEED_HALVES,
    .on_end = finish,
};
