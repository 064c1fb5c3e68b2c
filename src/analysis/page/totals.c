/* The metrics of `stat` that say what the user of a page felt. */
#include "analysis/page/frames.h"
#include "analysis/page/navigations.h"
#include "analysis/page/page.h"
#include "analysis/registry.h"
#include "trace/page_lanes.h"
#include "trace/request_lanes.h"
#include "trace/span_lanes.h"

static bool counts(const aggregator *agg, uint32_t thread, int64_t start, int64_t dur)
{
    const bool early = !agg->view->range_text && start < agg->trace->zero &&
                       start + max64(dur, 0) <= agg->trace->zero;
    return !early && view_shows(agg->view, thread, NO_TEXT, start, dur);
}

static cell worst_input(aggregator *agg)
{
    int64_t worst = UNKNOWN;
    spool_cursor inputs = open_lane(agg, LANE_INTERACTIONS);
    for (const record *r; (r = spool_cursor_next(&inputs));) {
        const span s = span_unpack(r);
        if (counts(agg, s.thread, s.start, s.dur))
            worst = max64(worst, s.dur);
    }
    return cell_number(worst);
}

/* The largest sum over a window, which ends after 5 s, at a pause of 1 s, or at a navigation. */
static cell cumulative_shift(aggregator *agg)
{
    double window = 0, largest = 0;
    int64_t first = UNKNOWN, last = UNKNOWN;
    spool_cursor shifts = open_lane(agg, LANE_SHIFTS);
    for (const record *r; (r = spool_cursor_next(&shifts));) {
        const layout_shift s = layout_shift_unpack(r);
        if (s.is_navigation)
            first = UNKNOWN;
        if (s.is_navigation || !counts(agg, s.thread, s.time, 0))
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
        trace_saw(agg->trace, EVENT_LAYOUT_SHIFT) || trace_saw(agg->trace, EVENT_LARGEST_PAINT);
    return recorded ? cell_real(largest) : NULL_CELL;
}

static cell request_count(aggregator *agg)
{
    int64_t count = 0;
    spool_cursor requests = open_lane(agg, LANE_REQUESTS);
    for (const record *r; (r = spool_cursor_next(&requests));) {
        const request q = request_unpack(r);
        count += counts(agg, q.thread, q.start, q.dur);
    }
    return cell_number(count || (agg->trace->has_timeline && agg->trace->page.main_thread != NO_ID)
                           ? count
                           : UNKNOWN);
}

static void finish_totals(aggregator *agg)
{
    const page_load load = last_hard_load(agg, &(int64_t){0});
    table_add(agg->out, (cell[]){worst_input(agg), cumulative_shift(agg),
                                 length_cell(load.start, load.first_paint.time),
                                 length_cell(load.start, load.largest_paint.time),
                                 count_dropped_frames(agg, false), request_count(agg)});
}

const analysis page_totals = {
    STAT_COMPONENT(STAT_INP, STAT_REQUESTS),
    .needs = NEED_INTERACTIONS | NEED_REQUESTS | NEED_PAGE_METRICS,
    .on_end = finish_totals,
};
