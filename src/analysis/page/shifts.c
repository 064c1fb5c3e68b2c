/* list shifts: the layout shifts that the user did not cause. */
#include "analysis/registry.h"
#include "trace/page_lanes.h"

static const column shift_columns[] = {
    PATH_COLUMN, START_COLUMN, {"score", COLUMN_REAL, MERGE_FIRST}};

static void list_all_shifts(aggregator *agg)
{
    spool_cursor shifts = open_lane(agg, LANE_SHIFTS);
    for (const record *r; (r = spool_cursor_next(&shifts));) {
        const layout_shift s = layout_shift_unpack(r);
        if (!s.is_navigation && view_shows(agg->view, s.thread, interned(s.label), s.time, 0))
            table_add(agg->out,
                      (cell[]){path_cell(agg), start_cell(agg, s.time), cell_real(s.score)});
    }
}

const analysis list_shifts = {
    .command = "list",
    .name = "shifts",
    .order = ROWS_SORTED,
    .summary = "layout shifts that no input explains",
    .recorded_by = "the category loading",
    COLUMNS(shift_columns),
    .sort_by = ROLE_START,
    .needs = NEED_PAGE_METRICS,
    .all_threads = true,
    .on_end = list_all_shifts,
};
