/* top --by size: which events make the file large. */
#include "analysis/registry.h"
#include "trace/file_lanes.h"

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    {"bytes", COLUMN_BYTES, MERGE_SUM, ROLE_BYTES},
};

static void add_row(aggregator *agg, text_ref label, int64_t count, int64_t bytes)
{
    table_add(agg->out, (cell[]){label_cell(agg, label), cell_number(count), cell_number(bytes)});
}

/* An event whose name is not interned gets a row of its own, to be added up later. */
static void finish(aggregator *agg)
{
    const view *v = agg->view;
    const size_t labels = dict_count(&agg->trace->labels);
    struct {
        int64_t count, bytes;
    } *totals = pool_array(agg->pool, labels, sizeof *totals);
    spool_cursor events = open_lane(agg, LANE_SIZES);
    for (const record *r; totals && (r = spool_cursor_next(&events));) {
        const event_size e = event_size_unpack(r);
        const bool timeless = e.time == UNKNOWN;
        if ((timeless && v->range_text) ||
            !view_shows(v, e.thread, e.label, timeless ? 0 : e.time, e.dur))
            continue;
        if (e.label.text.len) {
            add_row(agg, e.label, 1, e.bytes);
        } else {
            totals[e.label.id].count++;
            totals[e.label.id].bytes += e.bytes;
        }
    }
    for (uint32_t id = 0; totals && id < labels; id++)
        if (totals[id].count)
            add_row(agg, interned(id), totals[id].count, totals[id].bytes);
}

const analysis top_sizes = {
    .command = "top",
    .name = "size",
    .summary = "bytes in the file by event name",
    .recorded_by = "events",
    COLUMNS(columns),
    .sort_by = ROLE_BYTES,
    .combine = COMBINE_SUM,
    .needs = NEED_SIZES,
    .all_threads = true,
    .on_end = finish,
};
