/* webpack's ProfilingPlugin poses as a browser, so that DevTools opens its trace. This takes the
 * disguise off: there is no page and no slice. resolve/spans.c pairs its B and E events. */
#include "resolve/steps.h"
#include "trace/page_lanes.h"
#include "json/lookup.h"

static bool has_webpacks_frame(trace *t)
{
    spool_cursor events = open_lane_to_resolve(t, LANE_PAGE_EVENTS, "events of the page");
    json_lookup args = {.pool = events.pool};
    const record *r = spool_cursor_next(&events);
    while (r && page_event_unpack(r).role != EVENT_STARTED_IN_BROWSER)
        r = spool_cursor_next(&events);
    const json_node root = r ? json_lookup_parse(&args, page_event_unpack(r).args) : JSON_ABSENT;
    const bool found = str_is(json_str_at(&args, root, "data.frames.0.url"), "webpack");
    pool_destroy(events.pool);
    return found;
}

bool resolve_webpack(trace *t)
{
    if (!trace_saw(t, EVENT_STARTED_IN_BROWSER) || !has_webpacks_frame(t))
        return !job_failed(t->job);
    t->producer = PRODUCER_WEBPACK;
    t->extent.roles &= ~(UINT64_C(1) << EVENT_STARTED_IN_BROWSER | 1u << EVENT_STARTED_IN_PAGE);
    spool_empty_lane(&t->spool, LANE_PAGE_EVENTS);
    t->task_count = 0;
    t->job->warnings.count[WARN_NO_DURATION] = 0;
    for (uint32_t id = 0; id < t->threads.count; id++) {
        t->threads.items[id].has_slices = false;
        t->threads.items[id].slice_classes = 0;
        spool_empty_lane(&t->spool, lane_of(id, LANE_SLICES));
        spool_empty_lane(&t->spool, lane_of(id, LANE_TOP_LEVEL));
        spool_empty_lane(&t->spool, lane_of(id, LANE_HALVES));
    }
    return true;
}
