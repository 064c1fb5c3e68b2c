/* Joins each thing that reached a thread with where it came from: a response with its request, a
 * timer with the function that set it, a message with its sender. Partners come out together. */
#include "resolve/steps.h"
#include "trace/wait_lanes.h"

typedef struct {
    trace *trace;
    uint32_t *ranks; /* by thread */
    buffer url, scratch;

    /* What the wait events with the current key have said so far. */
    link_origin origin;
    int64_t period;     /* of an interval */
    uint32_t requester; /* the thread that sent the request, or NO_ID */
} joiner;

static void add_wake_up(joiner *j, const wait_event *noted, uint32_t thread, int64_t time)
{
    wake_up w = {j->ranks[thread], noted->kind, time,
                 noted->offset,    j->origin,   buffer_str(&j->url)};
    /* A request that was never sent may as well be an answer from the cache to an earlier page. */
    const bool is_link = noted->link != LINK_REQUEST || j->requester != NO_ID;
    w.origin.link = is_link && noted->kind != WAIT_EVENT_PARSED ? (uint16_t)noted->link : NO_LINK;
    w.origin.identity = (uint32_t)noted->key;
    if (!str_starts(w.url, "data:"))
        add_to_lane(j->trace, LANE_WAKE_UPS, wake_up_pack(&w, &j->scratch));
}

/* The thread that a script was parsed for. Its request may be older than the recording. */
static uint32_t user_of_script(const joiner *j, uint32_t parser)
{
    const thread_info *threads = j->trace->threads.items;
    const uint32_t main_thread = j->trace->page.main_thread;
    if (j->requester != NO_ID)
        return j->requester;
    return main_thread != NO_ID && threads[main_thread].process == threads[parser].process
               ? main_thread
               : NO_ID;
}

static void start_link(joiner *j, const wait_event *noted)
{
    j->origin.start = noted->time;
    j->origin.thread = noted->thread;
    j->origin.frame = noted->frame;
    j->origin.flags = (uint16_t)noted->flags;
}

static void ask(joiner *j, const wait_event *noted)
{
    start_link(j, noted);
    j->origin.first_asked = noted->time;
}

static void take_request(joiner *j, const wait_event *noted)
{
    if (j->origin.first_asked == UNKNOWN) {
        ask(j, noted);
        j->origin.flags |= noted->link == LINK_REQUEST && !noted->url.len ? LINK_IS_PLANNED : 0;
    }
    j->requester = noted->url.len ? noted->thread : j->requester;
}

/* A timer that fires again is an interval, even if it was set before the recording. */
static void take_callback(joiner *j, const wait_event *noted)
{
    add_wake_up(j, noted, noted->thread, noted->time);
    const bool may_repeat = noted->link == LINK_TIMER &&
                            ((j->origin.flags & LINK_REPEATS) || j->origin.first_asked == UNKNOWN);
    if (!may_repeat) {
        j->origin = NO_ORIGIN;
        return;
    }
    j->origin.start = noted->time;
    j->origin.thread = noted->thread;
    j->origin.due = time_clamp(sum_capped(noted->time, j->period));
    j->origin.flags = LINK_REPEATS | LINK_FOLLOWS_FIRE;
}

static void take_wait_event(joiner *j, const wait_event *noted)
{
    if (noted->url.len)
        buffer_set(&j->url, noted->url); /* a repeat is a redirect */
    switch (noted->kind) {
    case WAIT_EVENT_REQUESTED:
        take_request(j, noted);
        break;
    case WAIT_EVENT_DOWNLOADED:
        j->origin.downloaded = noted->until;
        break;
    case WAIT_EVENT_PARSED:
        j->origin.parsed = noted->until;
        break;
    case WAIT_EVENT_SCHEDULED:
        ask(j, noted);
        j->origin.due = noted->until;
        j->period = noted->until - noted->time;
        break;
    case WAIT_EVENT_TIMER_FIRED:
    case WAIT_EVENT_CALLED_BACK:
        take_callback(j, noted);
        break;
    case WAIT_EVENT_SOCKET_SENT:
        add_wake_up(j, noted, noted->thread, noted->time);
        start_link(j, noted);
        j->origin.flags = LINK_FOLLOWS_SEND;
        break;
    case WAIT_EVENT_MESSAGE_SENT:
        start_link(j, noted);
        break;
    case WAIT_EVENT_FLOW_STARTED:
        ask(j, noted);
        break;
    case WAIT_EVENT_FLOW_ARRIVED:
        if (j->origin.thread != NO_ID && j->origin.thread != noted->thread)
            add_wake_up(j, noted, noted->thread, noted->time);
        ask(j, noted);
        break;
    default:
        add_wake_up(j, noted, noted->thread, noted->time);
    }
}

/* Each parse that a B event began gets the end of its slice. */
static bool end_parses(trace *t)
{
    spool_cursor parses = open_lane_to_resolve(t, LANE_BEGUN_PARSES, "merge buffers");
    spool_cursor slices = {.pool = parses.pool};
    const record *slice = NULL;
    uint32_t thread = NO_ID;
    for (const record *r; (r = spool_cursor_next(&parses));) {
        wait_event parse = begun_parse_unpack(r);
        if (parse.thread != thread) {
            thread = parse.thread;
            spool_cursor_open(&slices, &t->spool, lane_of(thread, LANE_SLICES));
            slice = spool_cursor_next(&slices);
        }
        while (slice && (slice_unpack(slice).start < parse.time ||
                         !(t->label_classes[slice_unpack(slice).label.id] & IS_WAIT_EVENT)))
            slice = spool_cursor_next(&slices);
        if (slice && slice_unpack(slice).start == parse.time)
            parse.until = parse.time + slice_unpack(slice).dur;
        add_to_lane(t, LANE_WAIT_EVENTS, wait_event_pack(&parse));
    }
    pool_destroy(parses.pool);
    return !job_failed(t->job);
}

bool resolve_wake_ups(trace *t)
{
    if (!(t->needs & NEED_WAIT_EVENTS))
        return true;
    if (!end_parses(t))
        return false;
    spool_cursor wait_events = open_lane_to_resolve(t, LANE_WAIT_EVENTS, "merge buffers");
    joiner j = {t,
                wait_events.pool ? POOL_ARRAY(wait_events.pool, uint32_t, t->threads.count) : NULL,
                .url.pool = wait_events.pool, .scratch.pool = wait_events.pool};
    for (uint32_t rank = 0; j.ranks && rank < t->thread_order.count; rank++)
        j.ranks[t->thread_order.items[rank]] = rank;
    for (const record *r = j.ranks ? spool_cursor_next(&wait_events) : NULL; r;) {
        const uint64_t key = wait_event_unpack(r).key;
        wait_event parse = {.thread = NO_ID};
        j.origin = NO_ORIGIN;
        j.period = 0;
        j.requester = NO_ID;
        j.url.len = 0;
        for (; r && wait_event_unpack(r).key == key; r = spool_cursor_next(&wait_events)) {
            const wait_event noted = wait_event_unpack(r);
            parse = noted.kind == WAIT_EVENT_PARSED ? noted : parse;
            take_wait_event(&j, &noted);
        }
        const uint32_t user = parse.thread == NO_ID ? NO_ID : user_of_script(&j, parse.thread);
        if (user != NO_ID)
            add_wake_up(&j, &parse, user, parse.until);
    }
    pool_destroy(wait_events.pool);
    return !job_failed(t->job);
}
