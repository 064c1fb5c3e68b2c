/* The lanes behind `list waits` and `list path`. See lanes.h for how a lane is packed. */
#ifndef TRACE_WAIT_LANES_H
#define TRACE_WAIT_LANES_H

#include "trace/lanes.h"

typedef enum {
    /* Facts, which hold wherever in time they lie. A message may be handled before its sender
     * gets to record it. */
    WAIT_EVENT_MESSAGE_SENT,
    WAIT_EVENT_REQUESTED,  /* has the URL, unless the browser only planned the request */
    WAIT_EVENT_DOWNLOADED, /* `until` is when the last byte came */
    WAIT_EVENT_PARSED,     /* `until` is when the background thread was done */

    /* These take effect in order of time. */
    WAIT_EVENT_DATA_ARRIVED,
    WAIT_EVENT_SCHEDULED, /* `until` is when the callback is due */
    WAIT_EVENT_TIMER_FIRED,
    WAIT_EVENT_CALLED_BACK, /* without a delay, so it is no timer that ends a wait */
    WAIT_EVENT_SOCKET_SENT,
    WAIT_EVENT_MESSAGE_HANDLED,
    WAIT_EVENT_FLOW_STARTED,
    WAIT_EVENT_FLOW_ARRIVED, /* a step or the end */
    WAIT_EVENT_INPUT,
    WAIT_EVENT_FRAME,
} wait_event_kind;

/* A link leads from the code that asked for something to the task that got it. An id means
 * something only among those of its kind. */
typedef enum {
    NO_LINK,
    LINK_REQUEST,
    LINK_MESSAGE,

    /* Each document or worker counts these from 1. */
    LINK_SOCKET,
    LINK_TIMER,
    LINK_POSTED_TASK,
    LINK_YIELD,
    LINK_IDLE_CALLBACK,
    LINK_ANIMATION_FRAME,
    LINK_KINDS
} link_kind;

enum {
    LINK_REPEATS = 1 << 0,      /* it is an interval */
    LINK_FOLLOWS_FIRE = 1 << 1, /* its start is that of the interval's previous fire */
    LINK_IS_FONT = 1 << 2,
    LINK_IS_PLANNED = 1 << 3,   /* it starts in the browser, as a document's request does */
    LINK_FOLLOWS_SEND = 1 << 4, /* its start is a send on the socket, and not the creation */
};

/* One event that may say why a thread woke up. These come out by key; within a key the facts
 * come first, and then the rest by time. */
typedef struct {
    uint64_t key; /* a hash of the id of the request, timer, message or flow; under 63 bits */
    wait_event_kind kind;
    int64_t time, until;
    uint64_t offset;
    uint32_t thread;
    uint32_t frame; /* the top of its stack, or NO_ID */
    str url;
    link_kind link;
    unsigned flags;
} wait_event;

static inline bool wait_event_wakes_thread(wait_event_kind kind)
{
    return kind == WAIT_EVENT_DATA_ARRIVED || kind == WAIT_EVENT_TIMER_FIRED ||
           kind == WAIT_EVENT_CALLED_BACK || kind == WAIT_EVENT_MESSAGE_HANDLED ||
           kind >= WAIT_EVENT_FLOW_ARRIVED;
}

static inline record wait_event_pack(const wait_event *c)
{
    const record r = {.order = c->offset * 2 + (c->kind == WAIT_EVENT_DOWNLOADED),
                      .cpu = c->until,
                      .value = c->flags << 8 | c->link << 4 | c->kind,
                      .label = c->frame + 1,
                      .thread = c->thread};
    return with_blob(grouped(r, c->key << 1 | (c->kind > WAIT_EVENT_PARSED), c->time), c->url);
}

static inline wait_event wait_event_unpack(const record *r)
{
    return (wait_event){(uint64_t)r->time >> 1,
                        (wait_event_kind)(r->value & 15),
                        -r->dur,
                        r->cpu,
                        r->order / 2,
                        r->thread,
                        r->label - 1,
                        record_blob(r),
                        (link_kind)(r->value >> 4 & 15),
                        (unsigned)(r->value >> 8)};
}

/* A background parse that a B event began, and whose end is not known until slices are paired.
 * These come out by thread, and then by time. */
static inline record begun_parse_pack(const wait_event *parse)
{
    const record r = {.order = parse->offset, .cpu = (int64_t)parse->key};
    return with_blob(grouped(r, parse->thread, parse->time), parse->url);
}

static inline wait_event begun_parse_unpack(const record *r)
{
    return (wait_event){(uint64_t)r->cpu, WAIT_EVENT_PARSED, -r->dur, -r->dur,
                        r->order,         (uint32_t)r->time, NO_ID,   record_blob(r),
                        LINK_REQUEST};
}

/* Where a wake-up came from. Each time may be UNKNOWN, and each id NO_ID. It has no padding. */
typedef struct {
    int64_t first_asked; /* when the request was made, the timer set or the flow begun */
    int64_t start;       /* of its link: the same, or a later fire or send */
    int64_t due, downloaded, parsed;
    uint32_t thread, frame; /* where the link starts, and the top of the stack there */
    uint32_t identity;      /* tells the sockets of a thread apart */
    uint16_t link, flags;   /* a link_kind */
} link_origin;

#define NO_ORIGIN ((link_origin){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, NO_ID, NO_ID})

/* Something that reached a thread, or a send on one of its sockets. These come out in the order of
 * trace.thread_order, and then by time. */
typedef struct {
    uint32_t thread_rank; /* the thread's place in that order */
    wait_event_kind kind;
    int64_t time;
    uint64_t offset;
    link_origin origin;
    str url;
} wake_up;

static inline record wake_up_pack(const wake_up *w, buffer *scratch)
{
    buffer_set(scratch, BYTES_OF(w->origin));
    buffer_add_str(scratch, w->url);
    const record r = {.order = w->offset, .value = w->kind};
    return with_blob(grouped(r, w->thread_rank, w->time), buffer_str(scratch));
}

/* Its thread's rank and its time, without the cost of the rest. */
static inline wake_up wake_up_place(const record *r)
{
    return (wake_up){(uint32_t)r->time, (wait_event_kind)r->value, -r->dur, r->order};
}

static inline wake_up wake_up_unpack(const record *r)
{
    wake_up w = wake_up_place(r);
    memcpy(&w.origin, r->blob, sizeof w.origin);
    w.url = str_from(record_blob(r), sizeof w.origin);
    return w;
}

#endif
