/* What the user of a page felt: list inputs, list shifts, list requests, and the page's metrics. */
#include <inttypes.h>

#include "analysis/registry.h"

static const column input_columns[] = {
    PATH_COLUMN,
    {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    START_COLUMN,
    DUR_COLUMN,
    {"type", COLUMN_TEXT, MERGE_FIRST, ROLE_TRIGGER},
    {"delay_us", COLUMN_TIME, MERGE_FIRST},
    {"processing_us", COLUMN_TIME, MERGE_FIRST},
    {"presentation_us", COLUMN_TIME, MERGE_FIRST},
};

static cell length_cell(int64_t from, int64_t to)
{
    return cell_number(from == UNKNOWN || to == UNKNOWN ? UNKNOWN : to - from);
}

static void list_all_inputs(analysis_run *run)
{
    buffer id = {.pool = run->pool};
    uint64_t number = 0;
    spool_cursor inputs = open_lane(run, LANE_INTERACTIONS);
    for (const record *r; (r = spool_cursor_next(&inputs));) {
        interaction_timing timing;
        memcpy(&timing, r->blob, sizeof timing);
        number += selection_has_thread(run->view->selection, r->thread, true);
        id.len = 0;
        if (view_shows(run->view, r->thread, r->label, r->time, r->dur) &&
            buffer_printf(&id, "input@%" PRIu64, number))
            table_add(run->out,
                      (cell[]){path_cell(run), cell_text(buffer_str(&id)), start_cell(run, r->time),
                               cell_number(r->dur),
                               cell_text(dict_str(&run->trace->texts, (uint32_t)timing.type)),
                               length_cell(r->time, timing.processing_start),
                               length_cell(timing.processing_start, timing.processing_end),
                               length_cell(timing.processing_end, r->time + r->dur)});
    }
}

const analysis list_inputs = {
    IN_TIME_ORDER,
    .name = "inputs",
    .summary = "clicks and keys, from the input to the next paint",
    .recorded_by = "the category devtools.timeline, and a click or key press while it is recorded",
    COLUMNS(input_columns),
    .needs = NEED_INTERACTIONS,
    .all_threads = true,
    .on_end = list_all_inputs,
};

static const column shift_columns[] = {
    PATH_COLUMN, START_COLUMN, {"score", COLUMN_REAL, MERGE_FIRST}};

static double score_of(const record *shift)
{
    double score;
    memcpy(&score, shift->blob, sizeof score);
    return score;
}

static void list_all_shifts(analysis_run *run)
{
    spool_cursor shifts = open_lane(run, LANE_SHIFTS);
    for (const record *r; (r = spool_cursor_next(&shifts));)
        if (r->blob_len && view_shows(run->view, r->thread, r->label, r->time, 0))
            table_add(run->out,
                      (cell[]){path_cell(run), start_cell(run, r->time), cell_real(score_of(r))});
}

const analysis list_shifts = {
    .command = "list",
    .name = "shifts",
    .summary = "layout shifts that no input explains",
    .recorded_by = "the category loading",
    COLUMNS(shift_columns),
    .sort = "start_us",
    .needs = NEED_PAGE_METRICS,
    .all_threads = true,
    .on_end = list_all_shifts,
};

static const column request_columns[] = {
    PATH_COLUMN,
    START_COLUMN,
    DUR_COLUMN,
    {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    {"status", COLUMN_INTEGER, MERGE_FIRST},
    {"bytes", COLUMN_BYTES, MERGE_FIRST, ROLE_BYTES},
};

static void list_all_requests(analysis_run *run)
{
    spool_cursor requests = open_lane(run, LANE_REQUESTS);
    for (const record *r; (r = spool_cursor_next(&requests));)
        if (view_shows(run->view, r->thread, r->label, r->time, r->dur))
            table_add(run->out, (cell[]){path_cell(run), start_cell(run, r->time),
                                         cell_number(r->dur), cell_text(record_blob(r)),
                                         cell_number(r->cpu), cell_number(r->value)});
}

const analysis list_requests = {
    IN_TIME_ORDER,
    .name = "requests",
    .summary = "network requests",
    .recorded_by = "the category devtools.timeline",
    COLUMNS(request_columns),
    .needs = NEED_REQUESTS,
    .all_threads = true,
    .on_end = list_all_requests,
};

static const column total_columns[] = {
    {"inp_us", COLUMN_TIME, MERGE_MAX},
    {"cls", COLUMN_REAL, MERGE_MAX},
    {"fcp_us", COLUMN_TIME, MERGE_MAX},
    {"lcp_us", COLUMN_TIME, MERGE_MAX},
    {"dropped_frames", COLUMN_INTEGER, MERGE_SUM},
    {"requests", COLUMN_INTEGER, MERGE_SUM},
};

static bool counts(const analysis_run *run, uint32_t thread, int64_t start, int64_t dur)
{
    const bool early = !run->view->range_text && start < run->trace->zero &&
                       start + max64(dur, 0) <= run->trace->zero;
    return !early && view_shows(run->view, thread, NO_ID, start, dur);
}

static cell worst_input(analysis_run *run)
{
    int64_t worst = UNKNOWN;
    spool_cursor inputs = open_lane(run, LANE_INTERACTIONS);
    for (const record *r; (r = spool_cursor_next(&inputs));)
        if (counts(run, r->thread, r->time, r->dur))
            worst = max64(worst, r->dur);
    return cell_number(worst);
}

/* The largest sum over a window, which ends after 5 s, at a pause of 1 s, or at a navigation. */
static cell cumulative_shift(analysis_run *run)
{
    double window = 0, largest = 0;
    int64_t first = UNKNOWN, last = UNKNOWN;
    spool_cursor shifts = open_lane(run, LANE_SHIFTS);
    for (const record *r; (r = spool_cursor_next(&shifts));) {
        const bool is_navigation = r->blob_len == 0;
        if (is_navigation)
            first = UNKNOWN;
        if (is_navigation || !counts(run, r->thread, r->time, 0))
            continue;
        if (first == UNKNOWN || r->time - last > SECOND || r->time - first > 5 * SECOND) {
            first = r->time;
            window = 0;
        }
        last = r->time;
        window += score_of(r);
        largest = window > largest && window < 1e300 ? window : largest;
    }
    const bool recorded =
        trace_saw(run->trace, ROLE_LAYOUT_SHIFT) || trace_saw(run->trace, ROLE_LARGEST_PAINT);
    return recorded ? cell_real(largest) : NULL_CELL;
}

typedef struct {
    int64_t start;
    load_paints paints;
    buffer url;
} page_load;

/* The last hard navigation that starts in the range, in a process of the chosen threads. */
static page_load last_load(analysis_run *run)
{
    const trace *t = run->trace;
    const selection *chosen = run->view->selection;
    page_load last = {UNKNOWN, .url.pool = run->pool};
    bool *has_chosen_thread = POOL_ARRAY(run->pool, bool, t->processes.count);
    for (size_t id = 0; has_chosen_thread && id < t->threads.count; id++)
        has_chosen_thread[t->threads.items[id].process] |= selection_has_thread(chosen, id, true);
    spool_cursor loads = open_lane(run, LANE_LOADS);
    for (const record *r; has_chosen_thread && (r = spool_cursor_next(&loads));) {
        if (!has_chosen_thread[t->threads.items[r->thread].process] ||
            !range_contains(run->view->range, r->time) ||
            (!run->view->range_text && r->time < t->zero))
            continue;
        last.start = r->time;
        last.paints = paints_of(r);
        buffer_set(&last.url, str_from(record_blob(r), sizeof last.paints));
    }
    return last;
}

static void list_last_load(analysis_run *run)
{
    const page_load load = last_load(run);
    if (load.start != UNKNOWN && load.url.len)
        table_add(run->out, (cell[]){cell_text(buffer_str(&load.url))});
}

static const column load_columns[] = {{"url", COLUMN_URL, MERGE_FIRST, ROLE_URL}};

const analysis painted_page = {
    COLUMNS(load_columns),
    .needs = NEED_PAGE_METRICS,
    .on_end = list_last_load,
};

static bool belongs_to_page(const trace *t, const record *dropped)
{
    for (size_t i = t->page.layer_trees.count; i-- > 0;) {
        const layer_tree *tree = &t->page.layer_trees.items[i];
        if (tree->id == dropped->value &&
            tree->process == t->threads.items[dropped->thread].process)
            return true;
    }
    return false;
}

static cell dropped_frames(analysis_run *run)
{
    const trace *t = run->trace;
    int64_t count = 0, last_frame = 0;
    spool_cursor drops = open_lane(run, LANE_DROPPED_FRAMES);
    for (const record *r; (r = spool_cursor_next(&drops));) {
        const int64_t time = grouped_time(r);
        if ((count && r->time == last_frame) || !belongs_to_page(t, r) ||
            !range_contains(run->view->range, time) || (!run->view->range_text && time < t->zero))
            continue;
        count++;
        last_frame = r->time;
    }
    const bool recorded = t->page.layer_trees.count &&
                          (trace_saw(t, ROLE_DRAWN_FRAME) || trace_saw(t, ROLE_DROPPED_FRAME));
    return cell_number(recorded ? count : UNKNOWN);
}

static cell request_count(analysis_run *run)
{
    int64_t count = 0;
    spool_cursor requests = open_lane(run, LANE_REQUESTS);
    for (const record *r; (r = spool_cursor_next(&requests));)
        count += counts(run, r->thread, r->time, r->dur);
    return cell_number(count || (run->trace->has_timeline && run->trace->page.main_thread != NO_ID)
                           ? count
                           : UNKNOWN);
}

static void finish_totals(analysis_run *run)
{
    const page_load load = last_load(run);
    table_add(run->out, (cell[]){worst_input(run), cumulative_shift(run),
                                 length_cell(load.start, load.paints.first.time),
                                 length_cell(load.start, load.paints.largest.time),
                                 dropped_frames(run), request_count(run)});
}

const analysis page_totals = {
    COLUMNS(total_columns),
    .needs = NEED_INTERACTIONS | NEED_REQUESTS | NEED_PAGE_METRICS,
    .on_end = finish_totals,
};
