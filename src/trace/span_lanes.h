/* The lanes of spans and marks. See lanes.h for how a lane is packed. */
#ifndef TRACE_SPAN_LANES_H
#define TRACE_SPAN_LANES_H

#include "trace/half_lanes.h"

/* In the order in which a name in -r is looked for. */
typedef enum { SPAN_MEASURE, SPAN_TIMER, SPAN_ASYNC, SPAN_ROUTE } span_kind;

typedef struct {
    int64_t processing_start, processing_end; /* or UNKNOWN */
    int64_t type;                             /* an id among the trace's texts */
} interaction_timing;

typedef struct {
    int64_t start, dur;
    uint64_t offset;
    uint32_t thread;
    span_kind kind;
    text_ref label;
    bool is_interaction; /* and so has a timing, and a label that is interned */
    interaction_timing timing;
    bool has_args; /* only span_pack_with_args() keeps them */
    text_ref args;
} span;

static inline text_ref span_args(const span *s)
{
    return s->has_args ? s->args : NO_TEXT;
}

ALWAYS_INLINE record span_pack(const span *s)
{
    const record r = with_label((record){.time = s->start,
                                         .dur = s->dur,
                                         .order = s->offset,
                                         .value = s->kind << 1 | s->is_interaction,
                                         .thread = s->thread},
                                s->label);
    return s->is_interaction ? with_blob(r, BYTES_OF(s->timing)) : r;
}

/* The span of a console.timeStamp, which is like any other to all but an index. */
static inline record span_pack_as_time_stamp(const span *s)
{
    record r = span_pack(s);
    r.cpu = 1;
    return r;
}

static inline bool span_is_of_time_stamp(const record *r)
{
    return r->cpu == 1;
}

/* With args, `value` also says where their text starts in the blob, and what their id is. */
enum { SPAN_HAS_ARGS = 1 << 3, SPAN_TEXT_SHIFT = 4, SPAN_ARGS_SHIFT = 28 };

ALWAYS_INLINE record span_pack_with_args(const span *s, buffer *scratch)
{
    record r = span_pack(s);
    if (!s->has_args)
        return r;
    r.value |= SPAN_HAS_ARGS | (int64_t)r.blob_len << SPAN_TEXT_SHIFT |
               (int64_t)(uint32_t)(s->args.id + 1) << SPAN_ARGS_SHIFT;
    if (s->args.text.len == 0)
        return r;
    const bool ok = buffer_set(scratch, record_blob(&r)) && buffer_add_str(scratch, s->args.text);
    return ok ? with_blob(r, buffer_str(scratch)) : span_pack(s);
}

ALWAYS_INLINE span span_unpack(const record *r)
{
    span s = {r->time,     r->dur,      r->order, r->thread, (span_kind)(r->value >> 1 & 3),
              label_in(r), r->value & 1};
    if (r->value & SPAN_HAS_ARGS) {
        s.label.text.len = (size_t)(r->value & ((1 << SPAN_ARGS_SHIFT) - 1)) >> SPAN_TEXT_SHIFT;
        s.has_args = true;
        s.args = (text_ref){(uint32_t)(r->value >> SPAN_ARGS_SHIFT) - 1,
                            str_from(record_blob(r), s.label.text.len)};
    }
    if (s.is_interaction) {
        memcpy(&s.timing, r->blob, sizeof s.timing);
        s.label = interned(r->label);
    }
    return s;
}

/* The low bits of the `order` of an async_half's record. */
enum {
    HALF_IS_END = 1 << 0,
    HALF_IS_ON_TRACK = 1 << 1, /* of a binary trace; the others are only for those */
    HALF_IS_IN_MICROS = 1 << 2,
    HALF_IS_NEEDED = 1 << 3,
    HALF_LOST_PREFIX = 1 << 4, /* its name started with TIMER_PREFIX */
    HALF_FLAG_BITS = 5
};

/* Node writes this before the name of a console.time(). */
#define TIMER_PREFIX "time::"

/* These come out by key, and then by time. Of an end, `begun` has only the time, the offset, the
 * kind and the args, and on a track also the label. */
typedef struct {
    uint64_t key;       /* the track, or a hash of what the two halves share, but for the name */
    uint64_t name_hash; /* under 63 bits; 0 for an end without a name, and on a track */
    unsigned flags;
    span begun;
    half_extras extras;
} async_half;

/* On a track, `cpu` has the sizes of the extras, and their args end the blob. */
ALWAYS_INLINE record async_half_pack(const async_half *h, buffer *scratch)
{
    record r = grouped(span_pack_with_args(&h->begun, scratch), h->key, h->begun.start);
    r.order = h->begun.offset << HALF_FLAG_BITS | h->flags;
    r.cpu = (int64_t)(h->name_hash | (uint64_t)h->extras.args.len << 32 | h->extras.bytes);
    return h->extras.args.len ? with_longer_blob(r, h->extras.args, scratch) : r;
}

ALWAYS_INLINE async_half async_half_unpack(const record *r)
{
    const bool is_on_track = r->order & HALF_IS_ON_TRACK;
    const uint32_t args_len = is_on_track ? (uint32_t)(r->cpu >> 32) : 0;
    const record begun = {.time = -r->dur,
                          .order = r->order >> HALF_FLAG_BITS,
                          .value = r->value,
                          .label = r->label,
                          .thread = r->thread,
                          .blob = r->blob,
                          .blob_len = r->blob_len - args_len};
    return (async_half){(uint64_t)r->time,
                        is_on_track ? 0 : (uint64_t)r->cpu,
                        r->order % (1 << HALF_FLAG_BITS),
                        span_unpack(&begun),
                        {is_on_track ? (uint32_t)r->cpu : 0, {r->blob + begun.blob_len, args_len}}};
}

typedef struct {
    int64_t time;
    uint64_t offset;
    uint32_t thread;
    text_ref label;
} mark;

static inline record mark_pack(const mark *m)
{
    return with_label((record){.time = m->time, .order = m->offset, .thread = m->thread}, m->label);
}

static inline mark mark_unpack(const record *r)
{
    return (mark){r->time, r->order, r->thread, label_in(r)};
}

/* The start or end that a console.timeStamp gives: a time, the name of an earlier stamp, or none.
 */
typedef struct {
    int64_t time; /* or UNKNOWN */
    str name;
} time_stamp_end;

typedef struct {
    mark call;
    time_stamp_end start, end;
    bool has_track;
} time_stamp;

static inline bool time_stamp_is_span(const time_stamp *s)
{
    return s->start.time != UNKNOWN || s->start.name.len;
}

/* The blob is the two times, and then the texts of the two ends and of the label. */
static inline record time_stamp_pack(const time_stamp *s, buffer *scratch)
{
    const int64_t times[] = {s->start.time, s->end.time};
    record r = mark_pack(&s->call);
    r.cpu = (int64_t)s->start.name.len;
    r.value = (int64_t)s->end.name.len << 1 | s->has_track;
    buffer_set(scratch, BYTES_OF(times));
    buffer_add_str(scratch, s->start.name);
    buffer_add_str(scratch, s->end.name);
    buffer_add_str(scratch, s->call.label.text);
    return with_blob(r, buffer_str(scratch));
}

static inline time_stamp time_stamp_unpack(const record *r)
{
    int64_t times[2];
    memcpy(times, r->blob, sizeof times);
    const str start = {r->blob + sizeof times, (size_t)r->cpu},
              end = {str_end(start), (size_t)r->value >> 1};
    time_stamp s = {mark_unpack(r), {times[0], start}, {times[1], end}, r->value & 1};
    s.call.label.text = str_between(str_end(end), str_end(record_blob(r)));
    return s;
}

#endif
