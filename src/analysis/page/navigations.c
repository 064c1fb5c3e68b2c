/* list navigations: each page that the main frame showed, with its paints. */
#include "analysis/page/navigations.h"

#include <inttypes.h>

#include "analysis/page/page.h"
#include "analysis/registry.h"
#include "trace/page_lanes.h"

/* By process, whether it has one of the chosen threads. NULL on failure. */
static const bool *chosen_processes(aggregator *agg)
{
    const trace *t = agg->trace;
    bool *chosen = POOL_ARRAY(agg->pool, bool, t->processes.count);
    for (size_t id = 0; chosen && id < dict_count(&t->thread_ids); id++)
        chosen[t->threads.items[id].process] |=
            selection_has_thread(agg->view->selection, id, true);
    return chosen;
}

/* A load whose texts outlast the cursor's record. */
static page_load kept_load(page_load load, buffer *texts)
{
    if (buffer_set(texts, load.element) && buffer_add_str(texts, load.url)) {
        load.element = str_first(buffer_str(texts), load.element.len);
        load.url = str_from(buffer_str(texts), load.element.len);
    }
    return load;
}

/* A driver opens a blank page first, and its start can linger in the trace. */
static bool is_leftover(const trace *t, const page_load *load)
{
    return load->start < t->zero && str_starts(load->url, "about:");
}

page_load last_hard_load(aggregator *agg, int64_t *number)
{
    page_load last = {UNKNOWN};
    buffer texts = {.pool = agg->pool};
    int64_t count = 0;
    const bool *chosen = chosen_processes(agg);
    spool_cursor loads = open_lane(agg, LANE_LOADS);
    for (const record *r; chosen && (r = spool_cursor_next(&loads));) {
        const page_load load = page_load_unpack(r);
        count += chosen[load.process] && !is_leftover(agg->trace, &load);
        if (load.kind == LOAD_HARD && chosen[load.process] && moment_counts(agg, load.start)) {
            last = kept_load(load, &texts);
            *number = count;
        }
    }
    return last;
}

static const column columns[NAVIGATION_COLUMNS] = {
    PATH_COLUMN,
    {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    START_COLUMN,
    DUR_COLUMN,
    {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    {"soft", COLUMN_BOOL, MERGE_FIRST},
    {"fcp_us", COLUMN_TIME, MERGE_FIRST},
    {"lcp_us", COLUMN_TIME, MERGE_FIRST},
};

static void list_all_navigations(aggregator *agg)
{
    buffer id = {.pool = agg->pool}, url = {.pool = agg->pool};
    uint64_t number = 0;
    const bool *chosen = chosen_processes(agg);
    spool_cursor loads = open_lane(agg, LANE_LOADS);
    for (const record *r = spool_cursor_next(&loads); chosen && r;) {
        const page_load load = kept_load(page_load_unpack(r), &url);
        r = spool_cursor_next(&loads);
        const int64_t end =
            r ? page_load_unpack(r).start : max64(trace_recording_end(agg->trace), load.start);
        if (!chosen[load.process] || is_leftover(agg->trace, &load))
            continue;
        number++;
        id.len = 0;
        if (label_is_shown(agg, load.label) && range_overlaps(agg->view->range, load.start, end) &&
            buffer_printf(&id, "navigation@%" PRIu64, number))
            table_add(agg->out, (cell[]){path_cell(agg), cell_text(buffer_str(&id)),
                                         start_cell(agg, load.start), cell_number(end - load.start),
                                         load.url.len ? cell_text(load.url) : NULL_CELL,
                                         cell_number(load.kind == LOAD_SOFT),
                                         length_cell(load.start, load.first_paint.time),
                                         length_cell(load.start, load.largest_paint.time)});
    }
}

const analysis list_navigations = {
    .id = "list_navigations",
    IN_TIME_ORDER,
    .name = "navigations",
    .summary = "hard and soft navigations of the main frame, with their paints",
    .recorded_by =
        "the categories blink.user_timing and loading, and a navigation while it is recorded",
    COLUMNS(columns),
    .needs = NEED_PAGE_METRICS,
    .all_threads = true,
    .on_end = list_all_navigations,
};
