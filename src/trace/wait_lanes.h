/* The two lanes behind `list waits`. See lanes.h for how a lane is packed. */
#ifndef TRACE_WAIT_LANES_H
#define TRACE_WAIT_LANES_H

#include "trace/lanes.h"

typedef enum {
    /* Facts, which hold wherever in time they lie. A message may be handled before its sender
     * gets to record it. */
    CLUE_MESSAGE_SENT,
    CLUE_REQUESTED,  /* has the URL, unless the browser only planned the request */
    CLUE_DOWNLOADED, /* `until` is when the last byte came */
    CLUE_PARSED,     /* `until` is when the background thread was done */

    /* These take effect in order of time. */
    CLUE_DATA_ARRIVED,
    CLUE_TIMER_SET, /* has the frame that set it */
    CLUE_TIMER_FIRED,
    CLUE_MESSAGE_HANDLED,
    CLUE_FLOW_STARTED,
    CLUE_FLOW_ARRIVED, /* a step or the end */
    CLUE_INPUT,
    CLUE_FRAME,
} clue_kind;

/* One event that may say why a thread woke up. These come out by key; within a key the facts
 * come first, and then the rest by time. */
typedef struct {
    uint64_t key; /* a hash of the id of the request, timer, message or flow; under 63 bits */
    clue_kind kind;
    int64_t time, until;
    uint64_t offset;
    uint32_t thread;
    uint32_t frame; /* or NO_ID */
    str url;
} wait_clue;

static inline bool clue_wakes_thread(clue_kind kind)
{
    return kind == CLUE_DATA_ARRIVED || kind == CLUE_TIMER_FIRED || kind == CLUE_MESSAGE_HANDLED ||
           kind >= CLUE_FLOW_ARRIVED;
}

static inline record wait_clue_pack(const wait_clue *c)
{
    const record r = {.order = c->offset * 2 + (c->kind == CLUE_DOWNLOADED),
                      .cpu = c->until,
                      .value = c->kind,
                      .label = c->frame + 1,
                      .thread = c->thread};
    return with_blob(grouped(r, c->key << 1 | (c->kind > CLUE_PARSED), c->time), c->url);
}

static inline wait_clue wait_clue_unpack(const record *r)
{
    return (wait_clue){(uint64_t)r->time >> 1, (clue_kind)r->value, -r->dur,      r->cpu,
                       r->order / 2,           r->thread,           r->label - 1, record_blob(r)};
}

/* Something that reached a thread, with where it came from. These come out in the order of
 * trace.thread_order, and then by time. */
typedef struct {
    uint32_t thread_rank; /* the thread's place in that order */
    clue_kind kind;       /* CLUE_PARSED, or one that wakes a thread */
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
    wake_up w = {(uint32_t)r->time, (clue_kind)r->value, -r->dur, r->order, .source = r->label - 1};
    memcpy(&w.times, r->blob, sizeof w.times);
    w.url = str_from(record_blob(r), sizeof w.times);
    return w;
}

#endif
