/* list selectors: what it cost to match each CSS selector. */
#include "analysis/page/styles.h"
#include "analysis/registry.h"
#include "trace/page_lanes.h"

static const column columns[SELECTOR_COLUMNS] = {
    [SELECTOR_PATH] = {"path", COLUMN_TEXT, MERGE_KEY, ROLE_PATH},
    [SELECTOR_TEXT] = {"selector", COLUMN_TEXT, MERGE_KEY, ROLE_TRIGGER},
    [SELECTOR_TIME] = {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    [SELECTOR_ATTEMPTS] = {"attempts", COLUMN_INTEGER, MERGE_SUM},
    [SELECTOR_MATCHES] = {"matches", COLUMN_INTEGER, MERGE_SUM},
};

static void list_each_use(aggregator *agg)
{
    spool_cursor all = open_lane(agg, LANE_SELECTOR_TIMES);
    for (const record *r; (r = spool_cursor_next(&all));) {
        const selector_time s = selector_time_unpack(r);
        if (view_shows(agg->view, s.thread, interned(s.label), s.time, 0))
            table_add(agg->out,
                      (cell[]){path_cell(agg), cell_text(s.selector), cell_number(s.elapsed),
                               cell_number(s.attempts), cell_number(s.matches)});
    }
}

const analysis list_selectors = {
    .id = "list_selectors",
    .command = "list",
    .name = "selectors",
    .summary = "CSS selectors, by the time that it took to match them",
    .recorded_by =
        "the category disabled-by-default-blink.debug, which record adds with --categories",
    COLUMNS(columns),
    .sort_by = ROLE_TOTAL,
    .weigh_by = ROLE_TOTAL,
    .combine = COMBINE_SUM,
    .needs = NEED_SELECTOR_TIMES,
    .all_threads = true,
    .on_end = list_each_use,
};
