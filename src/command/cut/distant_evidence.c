#include "command/cut/distant_evidence.h"

#include "trace/page_lanes.h"
#include "trace/wait_lanes.h"

typedef struct {
    const view *view;
    range **by_thread;
    evidence_keeper *keep;
    void *state;
} evidence_search;

static bool is_in_kept_task(const evidence_search *s, const wait_event *noted)
{
    range *kept =
        s->by_thread && s->by_thread[noted->thread] ? s->by_thread[noted->thread] : s->view->range;
    return range_contains(kept, noted->time);
}

static bool wait_event_matters(const evidence_search *s, const wait_event *noted)
{
    if (noted->kind == WAIT_EVENT_PARSED)
        return range_contains(s->view->range, noted->until);
    /* A path may cross any thread, but takes no flows. */
    return wait_event_wakes_thread(noted->kind) && is_in_kept_task(s, noted) &&
           (noted->link != NO_LINK || s->view->selection->chosen[noted->thread]);
}

/* Other events that wake a thread stay or go with their tasks, but for the last fire of an
 * interval, or send on a socket, before one that stays. */
static void keep_origins(const evidence_search *s, spool_cursor *events, size_t count)
{
    wait_event last_repeat = {.thread = NO_ID};
    for (const record *r; count-- && (r = spool_cursor_next(events));) {
        const wait_event noted = wait_event_unpack(r);
        const bool is_origin =
            !wait_event_wakes_thread(noted.kind) || noted.kind == WAIT_EVENT_FLOW_ARRIVED;
        if (is_origin && noted.kind != WAIT_EVENT_SOCKET_SENT &&
            !range_contains(s->view->range, noted.time))
            s->keep(s->state, noted.offset, noted.thread);
        const bool is_repeated = noted.link == LINK_TIMER ? noted.kind == WAIT_EVENT_TIMER_FIRED
                                                          : noted.link == LINK_SOCKET &&
                                                                noted.kind != WAIT_EVENT_REQUESTED;
        if (!is_repeated)
            continue;
        const bool stays = is_in_kept_task(s, &noted);
        if (stays && last_repeat.thread != NO_ID)
            s->keep(s->state, last_repeat.offset, last_repeat.thread);
        if (stays || noted.kind != WAIT_EVENT_DATA_ARRIVED)
            last_repeat = stays ? (wait_event){.thread = NO_ID} : noted;
    }
}

/* One cursor finds whether the events of a key matter, and the other follows it over them. */
static void find_origins(const evidence_search *s, pool *p)
{
    spool_cursor ahead = trace_read(s->view->trace, p, LANE_WAIT_EVENTS),
                 behind = trace_read(s->view->trace, p, LANE_WAIT_EVENTS);
    for (const record *r = spool_cursor_next(&ahead); r;) {
        const uint64_t key = wait_event_unpack(r).key;
        size_t count = 0;
        bool matters = false;
        for (; r && wait_event_unpack(r).key == key; r = spool_cursor_next(&ahead), count++) {
            const wait_event noted = wait_event_unpack(r);
            matters |= wait_event_matters(s, &noted);
        }
        if (matters)
            keep_origins(s, &behind, count);
        while (!matters && count--)
            spool_cursor_next(&behind);
    }
}

static bool has_shift(const view *v, pool *p)
{
    spool_cursor shifts = trace_read(v->trace, p, LANE_SHIFTS);
    for (const record *r; (r = spool_cursor_next(&shifts));)
        if (!layout_shift_unpack(r).is_navigation &&
            range_contains(v->range, layout_shift_unpack(r).time))
            return true;
    return false;
}

/* One event says that a node has no size, and one more is enough for each image that it painted. */
static void find_unsized_images(const evidence_search *s, pool *p)
{
    image_node last = {0};
    bool is_unsized = false;
    spool_cursor nodes = trace_read(s->view->trace, p, LANE_IMAGE_NODES);
    for (const record *r; (r = spool_cursor_next(&nodes));) {
        const image_node n = image_node_unpack(r);
        is_unsized = n.is_unsized || (is_unsized && n.node == last.node);
        if (is_unsized && (n.node != last.node || n.url != last.url))
            s->keep(s->state, n.offset, NO_ID);
        last = n;
    }
}

bool find_distant_evidence(const view *v, pool *p, range **by_thread, evidence_keeper *keep,
                           void *state)
{
    const evidence_search s = {v, by_thread, keep, state};
    find_origins(&s, p);
    if (has_shift(v, p))
        find_unsized_images(&s, p);
    return !job_failed(v->job);
}
