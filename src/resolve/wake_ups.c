/* Joins each thing that reached a thread with where it came from: a response with its request, a
 * timer with the function that set it, a message with its sender. Partners come out together. */
#include "resolve/steps.h"
#include "trace/wait_lanes.h"

typedef struct {
    trace *trace;
    uint32_t *ranks; /* by thread */
    buffer url, scratch;

    /* What the wait events with the current key have said so far. */
    wake_up origin;
    uint32_t requester; /* the thread that sent the request, or NO_ID */
} joiner;

static void add_wake_up(joiner *j, const wait_event *noted, uint32_t thread, int64_t time)
{
    wake_up w = j->origin;
    w.thread_rank = j->ranks[thread];
    w.kind = noted->kind;
    w.time = time;
    w.offset = noted->offset;
    w.url = buffer_str(&j->url);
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

static void set_origin(joiner *j, const wait_event *noted, uint32_t source)
{
    j->origin.times.since = noted->time;
    j->origin.source = source;
}

static void take_wait_event(joiner *j, const wait_event *noted)
{
    if (noted->url.len)
        buffer_set(&j->url, noted->url); /* a repeat is a redirect */
    switch (noted->kind) {
    case WAIT_EVENT_REQUESTED:
        if (j->origin.times.since == UNKNOWN)
            set_origin(j, noted, NO_ID);
        j->requester = noted->url.len ? noted->thread : j->requester;
        break;
    case WAIT_EVENT_DOWNLOADED:
        j->origin.times.downloaded = noted->until;
        break;
    case WAIT_EVENT_PARSED:
        j->origin.times.parsed = noted->until;
        break;
    case WAIT_EVENT_TIMER_SET:
        set_origin(j, noted, noted->frame);
        break;
    case WAIT_EVENT_MESSAGE_SENT:
        j->origin.source = noted->thread;
        break;
    case WAIT_EVENT_FLOW_STARTED:
        set_origin(j, noted, noted->thread);
        break;
    case WAIT_EVENT_FLOW_ARRIVED:
        if (j->origin.source != NO_ID && j->origin.source != noted->thread)
            add_wake_up(j, noted, noted->thread, noted->time);
        set_origin(j, noted, noted->thread);
        break;
    default:
        add_wake_up(j, noted, noted->thread, noted->time);
    }
}

bool resolve_wake_ups(trace *t)
{
    if (!(t->needs & NEED_WAIT_EVENTS))
        return true;
    spool_cursor wait_events = open_lane_to_resolve(t, LANE_WAIT_EVENTS, "merge buffers");
    joiner j = {t,
                wait_events.pool ? POOL_ARRAY(wait_events.pool, uint32_t, t->threads.count) : NULL,
                .url.pool = wait_events.pool, .scratch.pool = wait_events.pool};
    for (uint32_t rank = 0; j.ranks && rank < t->thread_order.count; rank++)
        j.ranks[t->thread_order.items[rank]] = rank;
    for (const record *r = j.ranks ? spool_cursor_next(&wait_events) : NULL; r;) {
        const uint64_t key = wait_event_unpack(r).key;
        wait_event parse = {.thread = NO_ID};
        j.origin = (wake_up){.times = {UNKNOWN, UNKNOWN, UNKNOWN}, .source = NO_ID};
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
