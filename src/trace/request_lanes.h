/* The lanes of network requests. See lanes.h for how a lane is packed. */
#ifndef TRACE_REQUEST_LANES_H
#define TRACE_REQUEST_LANES_H

#include "trace/lanes.h"

typedef enum {
    BLOCKING_UNRECORDED,
    BLOCKS_NOTHING,
    BLOCKS_PARSER, /* from inside the body, so what precedes it may be painted */
    BLOCKS_RENDERING,
} request_blocking;

typedef enum { PRIORITY_LOWER, PRIORITY_HIGH, PRIORITY_VERY_HIGH } request_priority;

/* What the events of a request say of it. Each event fills in only its own part. The times are on
 * the trace's clock, and each may be UNKNOWN. */
typedef struct {
    uint64_t frame;     /* a hash of its id */
    uint64_t first_url; /* a hash of the URL before any redirect */
    int64_t sent_to_server, first_byte;
    int64_t network_end; /* the main thread may learn of it much later */
    request_blocking blocking;
    uint32_t is_urgent; /* by its priority; a whole word, so that the struct has no padding */
} request_facts;

#define NO_REQUEST_FACTS ((request_facts){0, 0, UNKNOWN, UNKNOWN, UNKNOWN})

typedef struct {
    str type, initiator, url;
} request_texts;

#define NO_REQUEST_TEXTS ((request_texts){STR(""), STR(""), STR("")})

/* The blob of a request or of a part starts with this. */
typedef struct {
    uint64_t key;
    uint32_t type_len, initiator_len;
    request_facts facts;
} request_head;

static inline str request_blob(uint64_t key, const request_facts *facts, const request_texts *texts,
                               buffer *scratch)
{
    const request_head head = {key, (uint32_t)texts->type.len, (uint32_t)texts->initiator.len,
                               *facts};
    buffer_set(scratch, BYTES_OF(head));
    buffer_add_str(scratch, texts->type);
    buffer_add_str(scratch, texts->initiator);
    buffer_add_str(scratch, texts->url);
    return buffer_str(scratch);
}

static inline request_head request_blob_unpack(const record *r, request_texts *texts)
{
    request_head head;
    memcpy(&head, r->blob, sizeof head);
    texts->type = (str){r->blob + sizeof head, head.type_len};
    texts->initiator = (str){str_end(texts->type), head.initiator_len};
    texts->url = str_between(str_end(texts->initiator), str_end(record_blob(r)));
    return head;
}

/* One event about a request. These come out by key, and then by time. */
typedef struct {
    uint64_t key; /* a hash of the requestId */
    int64_t time;
    int64_t amount; /* a request_priority, the status of a response or the bytes of a finish; or
                       UNKNOWN */
    uint64_t offset;
    uint32_t thread, label;
    event_role role;
    request_texts texts;
    request_facts facts;
} request_part;

static inline record request_part_pack(const request_part *p, buffer *scratch)
{
    const record r = {.order = p->offset,
                      .cpu = p->role,
                      .value = p->amount,
                      .label = p->label,
                      .thread = p->thread};
    return with_blob(grouped(r, p->key, p->time),
                     request_blob(p->key, &p->facts, &p->texts, scratch));
}

static inline request_part request_part_unpack(const record *r)
{
    request_part p = {(uint64_t)r->time, -r->dur,  r->value,          r->order,
                      r->thread,         r->label, (event_role)r->cpu};
    p.facts = request_blob_unpack(r, &p.texts).facts;
    return p;
}

typedef struct {
    int64_t start;
    int64_t dur, status, bytes; /* each may be UNKNOWN */
    uint64_t offset;
    uint32_t thread, label;
    request_texts texts;
    uint64_t key; /* that of its parts */
    request_facts facts;
} request;

static inline record request_pack(const request *q, buffer *scratch)
{
    return with_blob((record){.time = q->start,
                              .dur = q->dur,
                              .order = q->offset,
                              .cpu = q->status,
                              .value = q->bytes,
                              .label = q->label,
                              .thread = q->thread},
                     request_blob(q->key, &q->facts, &q->texts, scratch));
}

static inline request request_unpack(const record *r)
{
    request q = {r->time, r->dur, r->cpu, r->value, r->order, r->thread, r->label};
    const request_head head = request_blob_unpack(r, &q.texts);
    q.key = head.key;
    q.facts = head.facts;
    return q;
}

/* How long it was on the network, or UNKNOWN. What a cache answers may end before it starts. */
static inline int64_t request_network_time(const request *q)
{
    return q->facts.network_end == UNKNOWN ? UNKNOWN : max64(0, q->facts.network_end - q->start);
}

#endif
