/* list requests: what the page fetched, and whether rendering had to wait for it. */
#include "analysis/page/page.h"
#include "analysis/registry.h"
#include "trace/request_lanes.h"

static const column request_columns[] = {
    PATH_COLUMN,
    START_COLUMN,
    DUR_COLUMN,
    {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    {"status", COLUMN_INTEGER, MERGE_FIRST},
    {"bytes", COLUMN_BYTES, MERGE_FIRST, ROLE_BYTES},
    {"network_us", COLUMN_TIME, MERGE_FIRST},
    {"blocking", COLUMN_BOOL, MERGE_FIRST},
    {"type", COLUMN_TEXT, MERGE_FIRST},
    {"initiator", COLUMN_URL, MERGE_FIRST},
};

static cell blocking_cell(request_blocking blocking)
{
    return blocking == BLOCKING_UNRECORDED ? NULL_CELL : cell_number(blocking != BLOCKS_NOTHING);
}

static void list_all_requests(aggregator *agg)
{
    spool_cursor requests = open_lane(agg, LANE_REQUESTS);
    for (const record *r; (r = spool_cursor_next(&requests));) {
        const request q = request_unpack(r);
        if (view_shows(agg->view, q.thread, interned(q.label), q.start, q.dur))
            table_add(agg->out,
                      (cell[]){path_cell(agg), start_cell(agg, q.start), cell_number(q.dur),
                               cell_text(q.texts.url), cell_number(q.status), cell_number(q.bytes),
                               cell_number(request_network_time(&q)),
                               blocking_cell(q.facts.blocking), text_or_null(q.texts.type),
                               text_or_null(q.texts.initiator)});
    }
}

const analysis list_requests = {
    IN_TIME_ORDER,
    .name = "requests",
    .order = ROWS_SORTED,
    .summary = "network requests",
    .recorded_by = "the category devtools.timeline",
    COLUMNS(request_columns),
    .needs = NEED_REQUESTS,
    .all_threads = true,
    .on_end = list_all_requests,
};
