/* What the user of a page felt: list inputs, list shifts, list requests, and the page's metrics. */
#include <inttypes.h>

#include "analysis/registry.h"

static const column input_columns[INTERACTION_COLUMNS] = {
    [INTERACTION_PATH] = PATH_COLUMN,
    [INTERACTION_ID] = {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    [INTERACTION_START] = START_COLUMN,
    [INTERACTION_DUR] = DUR_COLUMN,
    [INTERACTION_TYPE] = {"type", COLUMN_TEXT, MERGE_FIRST, ROLE_TRIGGER},
    [INTERACTION_DELAY] = {"delay_us", COLUMN_TIME, MERGE_FIRST},
    [INTERACTION_PROCESSING] = {"processing_us", COLUMN_TIME, MERGE_FIRST},
    [INTERACTION_PRESENTATION] = {"presentation_us", COLUMN_TIME, MERGE_FIRST},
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
        const span s = span_unpack(r);
        number += selection_has_thread(run->view->selection, s.thread, true);
        id.len = 0;
        if (view_shows(run->view, s.thread, s.label, s.start, s.dur) &&
            buffer_printf(&id, "input@%" PRIu64, number))
            table_add(run->out,
                      (cell[]){path_cell(run), cell_text(buffer_str(&id)), start_cell(run, s.start),
                               cell_number(s.dur),
                               cell_text(dict_str(&run->trace->texts, (uint32_t)s.timing.type)),
                               length_cell(s.start, s.timing.processing_start),
                               length_cell(s.timing.processing_start, s.timing.processing_end),
                               length_cell(s.timing.processing_end, s.start + s.dur)});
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

static void list_all_shifts(analysis_run *run)
{
    spool_cursor shifts = open_lane(run, LANE_SHIFTS);
    for (const record *r; (r = spool_cursor_next(&shifts));) {
        const layout_shift s = layout_shift_unpack(r);
        if (!s.is_navigation && view_shows(run->view, s.thread, interned(s.label), s.time, 0))
            table_add(run->out,
                      (cell[]){path_cell(run), start_cell(run, s.time), cell_real(s.score)});
    }
}

const analysis list_shifts = {
    .command = "list",
    .name = "shifts",
    .summary = "layout shifts that no input explains",
    .recorded_by = "the category loading",
    COLUMNS(shift_columns),
    .sort_by = ROLE_START,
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
    for (const record *r; (r = spool_cursor_next(&requests));) {
        const request q = request_unpack(r);
        if (view_shows(run->view, q.thread, interned(q.label), q.start, q.dur))
            table_add(run->out,
                      (cell[]){path_cell(run), start_cell(run, q.start), cell_number(q.dur),
                               cell_text(q.url), cell_number(q.status), cell_number(q.bytes)});
    }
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

static bool counts(const analysis_run *run, uint32_t thread, int64_t start, int64_t dur)
{
    const bool early = !run->view->range_text && start < run->trace->zero &&
                       start + max64(dur, 0) <= run->trace->zero;
    return !early && view_shows(run->view, thread, NO_TEXT, start, dur);
}

static cell worst_input(analysis_run *run)
{
    int64_t worst = UNKNOWN;
    spool_cursor inputs = open_lane(run, LANE_INTERACTIONS);
    for (const record *r; (r = spool_cursor_next(&inputs));) {
        const span s = span_unpack(r);
        if (counts(run, s.thread, s.start, s.dur))
            worst = max64(worst, s.dur);
    }
    return cell_number(worst);
}

/* The largest sum over a window, which ends after 5 s, at a pause of 1 s, or at a navigation. */
static cell cumulative_shift(analysis_run *run)
{
    double window = 0, largest = 0;
    int64_t first = UNKNOWN, last = UNKNOWN;
    spool_cursor shifts = open_lane(run, LANE_SHIFTS);
    for (const record *r; (r = spool_cursor_next(&shifts));) {
        const layout_shift s = layout_shift_unpack(r);
        if (s.is_navigation)
            first = UNKNOWN;
        if (s.is_navigation || !counts(run, s.thread, s.time, 0))
            continue;
        if (first == UNKNOWN || s.time - last > SECOND || s.time - first > 5 * SECOND) {
            first = s.time;
            window = 0;
        }
        last = s.time;
        window += s.score;
        largest = window > largest && window < 1e300 ? window : largest;
    }
    const bool recorded =
        trace_saw(run->trace, ROLE_LAYOUT_SHIFT) || trace_saw(run->trace, ROLE_LARGEST_PAINT);
    return recorded ? cell_real(largest) : NULL_CELL;
}

/* The last hard navigation that starts in the range, in a process of the chosen threads. Without
 * one, the start is UNKNOWN. */
static page_load last_load(analysis_run *run)
{
    const trace *t = run->trace;
    const selection *chosen = run->view->selection;
    page_load last = {UNKNOWN};
    buffer url = {.pool = run->pool};
    bool *has_chosen_thread = POOL_ARRAY(run->pool, bool, t->processes.count);
    for (size_t id = 0; has_chosen_thread && id < t->threads.count; id++)
        has_chosen_thread[t->threads.items[id].process] |= selection_has_thread(chosen, id, true);
    spool_cursor loads = open_lane(run, LANE_LOADS);
    for (const record *r; has_chosen_thread && (r = spool_cursor_next(&loads));) {
        const page_load load = page_load_unpack(r);
        if (!has_chosen_thread[t->threads.items[load.thread].process] ||
            !range_contains(run->view->range, load.start) ||
            (!run->view->range_text && load.start < t->zero))
            continue;
        buffer_set(&url, load.url);
        last = load;
        last.url = buffer_str(&url);
    }
    return last;
}

static void list_last_load(analysis_run *run)
{
    const page_load load = last_load(run);
    if (load.start != UNKNOWN && load.url.len)
        table_add(run->out, (cell[]){cell_text(load.url)});
}

static const column load_columns[] = {{"url", COLUMN_URL, MERGE_FIRST, ROLE_URL}};

const analysis painted_page = {
    COLUMNS(load_columns),
    .needs = NEED_PAGE_METRICS,
    .on_end = list_last_load,
};

static bool belongs_to_page(const trace *t, const dropped_frame *dropped)
{
    for (size_t i = t->page.layer_trees.count; i-- > 0;) {
        const layer_tree *tree = &t->page.layer_trees.items[i];
        if (tree->id == dropped->layer_tree &&
            tree->process == t->threads.items[dropped->thread].process)
            return true;
    }
    return false;
}

static cell dropped_frames(analysis_run *run)
{
    const trace *t = run->trace;
    int64_t count = 0;
    uint64_t last_frame = 0;
    spool_cursor drops = open_lane(run, LANE_DROPPED_FRAMES);
    for (const record *r; (r = spool_cursor_next(&drops));) {
        const dropped_frame d = dropped_frame_unpack(r);
        if ((count && d.frame == last_frame) || !belongs_to_page(t, &d) ||
            !range_contains(run->view->range, d.time) ||
            (!run->view->range_text && d.time < t->zero))
            continue;
        count++;
        last_frame = d.frame;
    }
    const bool recorded = t->page.layer_trees.count &&
                          (trace_saw(t, ROLE_DRAWN_FRAME) || trace_saw(t, ROLE_DROPPED_FRAME));
    return cell_number(recorded ? count : UNKNOWN);
}

static cell request_count(analysis_run *run)
{
    int64_t count = 0;
    spool_cursor requests = open_lane(run, LANE_REQUESTS);
    for (const record *r; (r = spool_cursor_next(&requests));) {
        const request q = request_unpack(r);
        count += counts(run, q.thread, q.start, q.dur);
    }
    return cell_number(count || (run->trace->has_timeline && run->trace->page.main_thread != NO_ID)
                           ? count
                           : UNKNOWN);
}

static void finish_totals(analysis_run *run)
{
    const page_load load = last_load(run);
    table_add(run->out, (cell[]){worst_input(run), cumulative_shift(run),
                                 length_cell(load.start, load.first_paint.time),
                                 length_cell(load.start, load.largest_paint.time),
                                 dropped_frames(run), request_count(run)});
}

const analysis page_totals = {
    STAT_PART(STAT_INP, STAT_REQUESTS),
    .needs = NEED_INTERACTIONS | NEED_REQUESTS | NEED_PAGE_METRICS,
    .on_end = finish_totals,
};
