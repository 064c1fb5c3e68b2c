/* The two lanes behind `list waits`. See lanes.h for how a lane is packed. */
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
    WAIT_EVENT_TIMER_SET, /* has the frame that set it */
    WAIT_EVENT_TIMER_FIRED,
    WAIT_EVENT_MESSAGE_HANDLED,
    WAIT_EVENT_FLOW_STARTED,
    WAIT_EVENT_FLOW_ARRIVED, /* a step or the end */
    WAIT_EVENT_INPUT,
    WAIT_EVENT_FRAME,
} wait_event_kind;

/* One event that may say why a thread woke up. These come out by key; within a key the facts
 * come first, and then the rest by time. */
typedef struct {
    uint64_t key; /* a hash of the id of the request, timer, message or flow; under 63 bits */
    wait_event_kind kind;
    int64_t time, until;
    uint64_t offset;
    uint32_t thread;
    uint32_t frame; /* or NO_ID */
    str url;
} wait_event;

static inline bool wait_event_wakes_thread(wait_event_kind kind)
{
    return kind == WAIT_EVENT_DATA_ARRIVED || kind == WAIT_EVENT_TIMER_FIRED ||
           kind == WAIT_EVENT_MESSAGE_HANDLED || kind >= WAIT_EVENT_FLOW_ARRIVED;
}

static inline record wait_event_pack(const wait_event *c)
{
    const record r = {.order = c->offset * 2 + (c->kind == WAIT_EVENT_DOWNLOADED),
                      .cpu = c->until,
                      .value = c->kind,
                      .label = c->frame + 1,
                      .thread = c->thread};
    return with_blob(grouped(r, c->key << 1 | (c->kind > WAIT_EVENT_PARSED), c->time), c->url);
}

static inline wait_event wait_event_unpack(const record *r)
{
    return (wait_event){(uint64_t)r->time >> 1,
                        (wait_event_kind)r->value,
                        -r->dur,
                        r->cpu,
                        r->order / 2,
                        r->thread,
                        r->label - 1,
                        record_blob(r)};
}

/* Something that reached a thread, with where it came from. These come out in the order of
 * trace.thread_order, and then by time. */
typedef struct {
    uint32_t thread_rank; /* the thread's place in that order */
    wait_event_kind kind; /* WAIT_EVENT_PARSED, or one that wakes a thread */
    int64_t time;
    uint64_t offset;
    struct {
        int64_t since;              /* when it was requested, set or begun; or UNKNOWN */
        int64_t downloaded, parsed; /* or UNKNOWN */
    } times;
    uint32_t source; /* the frame that set a timer, or the thread that sent a message; or NO_ID */
    str url;
} wake_up;

static inline record wake_up_pack(const wake_up *w, buffer *scratch)
{
    buffer_set(scratch, BYTES_OF(w->times));
    buffer_add_str(scratch, w->url);
    const record r = {.order = w->offset, .value = w->kind, .label = w->source + 1};
    return with_blob(grouped(r, w->thread_rank, w->time), buffer_str(scratch));
}

static inline wake_up wake_up_unpack(const record *r)
{
    wake_up w = {(uint32_t)r->time, (wait_event_kind)r->value, -r->dur, r->order,
                 .source = r->label - 1};
    memcpy(&w.times, r->blob, sizeof w.times);
    w.url = str_from(record_blob(r), sizeof w.times);
    return w;
}

#endif
