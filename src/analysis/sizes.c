/* top --by size: which events make the file large. */
#include "analysis/registry.h"

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    {"bytes", COLUMN_BYTES, MERGE_SUM, ROLE_BYTES},
};

static void finish(analysis_run *run)
{
    const view *v = run->view;
    const size_t labels = dict_count(&run->trace->labels);
    struct {
        int64_t count, bytes;
    } *totals = pool_array(run->pool, labels, sizeof *totals);
    spool_cursor events = open_lane(run, LANE_SIZES);
    for (const record *r; totals && (r = spool_cursor_next(&events));) {
        const bool timeless = r->cpu == UNKNOWN;
        if ((timeless && v->range_text) ||
            !view_shows(v, r->thread, r->label, timeless ? 0 : r->cpu,
                        r->blob_len ? (int64_t)load64(r->blob) : 0))
            continue;
        totals[r->label].count++;
        totals[r->label].bytes += r->value;
    }
    for (uint32_t label = 0; totals && label < labels; label++)
        if (totals[label].count)
            table_add(run->out, (cell[]){label_cell(run, label), cell_number(totals[label].count),
                                         cell_number(totals[label].bytes)});
}

const analysis top_sizes = {
    .command = "top",
    .name = "size",
    .summary = "bytes in the file by event name",
    .recorded_by = "events",
    COLUMNS(columns),
    .sort = "bytes",
    .combine = COMBINE_SUM,
    .needs = NEED_SIZES,
    .all_threads = true,
    .on_end = finish,
};
