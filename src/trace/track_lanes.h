/* The lanes of tracks: named timelines that are no threads. See lanes.h for how a lane is packed.
 */
#ifndef TRACE_TRACK_LANES_H
#define TRACE_TRACK_LANES_H

#include "trace/span_lanes.h"

/* React logs its components in another order than other pages log their spans. */
#define COMPONENTS_TRACK "Components \xe2\x9a\x9b"

typedef struct {
    str group, name; /* each may be empty */
} track_name;

static inline record with_track_name(record r, track_name named, buffer *scratch)
{
    buffer_set(scratch, named.group);
    buffer_add_str(scratch, named.name);
    r.value = (int64_t)named.group.len;
    return with_blob(r, buffer_str(scratch));
}

static inline track_name track_name_in(const record *r)
{
    const str group = str_first(record_blob(r), (size_t)r->value);
    return (track_name){group, str_from(record_blob(r), group.len)};
}

/* A span or a state on a track. In all of its lanes, the record's `time`, `dur`, `order` and `cpu`
 * are left for the lane to sort by. */
typedef struct {
    span span;
    uint64_t end_offset;
    bool is_state;
} track_span;

/* It ends the blob. */
typedef struct {
    int64_t start, dur;
    uint64_t offset, end_offset, is_state;
} track_span_tail;

/* `key` starts the blob, and orders the records that are otherwise alike. */
static inline record track_span_pack(track_span s, str key, buffer *scratch, buffer *blob)
{
    s.span.is_interaction = false;
    const record own = span_pack_with_args(&s.span, scratch);
    const track_span_tail tail = {s.span.start, s.span.dur, s.span.offset, s.end_offset,
                                  s.is_state};
    buffer_set(blob, key);
    buffer_add_str(blob, record_blob(&own));
    buffer_add_str(blob, BYTES_OF(tail));
    return with_blob((record){.value = own.value,
                              .label = own.label,
                              .thread = own.thread,
                              .key_len = (uint32_t)key.len},
                     buffer_str(blob));
}

/* The record that LANE_SPANS would have. */
static inline record span_in_track_span(const record *r, track_span_tail *tail)
{
    const uint32_t len = r->blob_len - (uint32_t)sizeof *tail;
    memcpy(tail, r->blob + len, sizeof *tail);
    return (record){tail->start,     tail->dur, tail->offset, 0,
                    r->value,        r->label,  r->thread,    r->blob + r->key_len,
                    len - r->key_len};
}

static inline track_span track_span_unpack(const record *r)
{
    track_span_tail tail;
    const record own = span_in_track_span(r, &tail);
    return (track_span){span_unpack(&own), tail.end_offset, tail.is_state != 0};
}

/* LANE_TRACK_CLAIMS, by offset: that an event's span lies on a track, and then that span. */
typedef struct {
    uint64_t offset;
    uint64_t track; /* a hash */
    int64_t logged; /* when a page did that; UNKNOWN for the track of a binary trace's cut */
    track_name named;
} track_claim;

static inline record track_claim_pack(const track_claim *c, buffer *scratch)
{
    return with_track_name(
        (record){.time = (int64_t)c->offset, .dur = 1, .order = c->track, .cpu = c->logged},
        c->named, scratch);
}

static inline bool is_track_claim(const record *r)
{
    return r->dur == 1;
}

static inline track_claim track_claim_unpack(const record *r)
{
    return (track_claim){(uint64_t)r->time, r->order, r->cpu, track_name_in(r)};
}

/* LANE_TRACK_PARTS, by track: what names it, and then its spans, each before those inside it. */
typedef struct {
    uint64_t track, parent; /* the second is 0 unless the group is still to be found */
    uint64_t offset;
    bool is_of_page;
    track_name named;
} track_description;

static inline record track_description_pack(const track_description *d, buffer *scratch)
{
    /* `cpu` could not hold every uuid. */
    return with_track_name((record){.time = (int64_t)d->track,
                                    .dur = INT64_MAX,
                                    .order = d->offset,
                                    .cpu = d->is_of_page,
                                    .label = (uint32_t)d->parent,
                                    .thread = (uint32_t)(d->parent >> 32)},
                           d->named, scratch);
}

static inline bool is_track_description(const record *r)
{
    return r->dur == INT64_MAX;
}

static inline track_description track_description_unpack(const record *r)
{
    return (track_description){(uint64_t)r->time, (uint64_t)r->thread << 32 | r->label, r->order,
                               r->cpu != 0, track_name_in(r)};
}

/* LANE_TRACKS: for each track, in order of its first span, its head and then its spans as in
 * LANE_TRACK_PARTS. */
typedef struct {
    int64_t start;
    uint64_t offset; /* of the first span */
    uint32_t thread; /* that wrote it */
    bool is_of_page;
    track_name named;
} track_head;

/* The head is the 0th. */
static inline record as_part_of_track(record r, const track_head *head, uint64_t number)
{
    r.time = head->start;
    r.dur = -(int64_t)head->offset;
    r.order = number;
    r.cpu = head->is_of_page;
    return r;
}

static inline record track_head_pack(const track_head *head, buffer *scratch)
{
    return as_part_of_track(with_track_name((record){.thread = head->thread}, head->named, scratch),
                            head, 0);
}

static inline bool is_track_head(const record *r)
{
    return r->order == 0;
}

static inline bool is_of_pages_track(const record *r)
{
    return r->cpu != 0;
}

static inline track_head track_head_unpack(const record *r)
{
    return (track_head){r->time, 0 - (uint64_t)r->dur, r->thread, is_of_pages_track(r),
                        track_name_in(r)};
}

#endif
