/* The metrics of `stat` that say what the user of a page felt. */
#include "analysis/page/frames.h"
#include "analysis/page/navigations.h"
#include "analysis/page/page.h"
#include "analysis/registry.h"
#include "trace/page_lanes.h"
#include "trace/request_lanes.h"
#include "trace/span_lanes.h"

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
        trace_saw(run->trace, EVENT_LAYOUT_SHIFT) || trace_saw(run->trace, EVENT_LARGEST_PAINT);
    return recorded ? cell_real(largest) : NULL_CELL;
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
    const page_load load = last_hard_load(run);
    table_add(run->out, (cell[]){worst_input(run), cumulative_shift(run),
                                 length_cell(load.start, load.first_paint.time),
                                 length_cell(load.start, load.largest_paint.time),
                                 count_dropped_frames(run, false), request_count(run)});
}

const analysis page_totals = {
    STAT_PART(STAT_INP, STAT_REQUESTS),
    .needs = NEED_INTERACTIONS | NEED_REQUESTS | NEED_PAGE_METRICS,
    .on_end = finish_totals,
};
