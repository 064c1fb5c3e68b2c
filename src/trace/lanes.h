/* The lanes of a trace's spool, and what each holds.
 *
 * A spool knows only `record`, whose numbers mean nothing to it. Each lane has a struct, here or in
 * a *_lanes.h beside this, with the functions that pack it into a record and unpack it again; no
 * other file reads a trace's record by its fields. An `offset` is that of the event in the text.
 * Unpacked texts point into the record, and so last until the cursor moves on. A `scratch` holds
 * the blob of the record that is returned. */
#ifndef TRACE_LANES_H
#define TRACE_LANES_H

#include "base/dict.h"
#include "spool/record.h"
#include "trace/known_events.h"

/* Each comes out in order of time, longest first and then by offset, unless its struct says more.
 */
typedef enum {
    LANE_NAMES,           /* name_event */
    LANE_PAGE_EVENTS,     /* page_event */
    LANE_MARKS,           /* mark */
    LANE_TIME_STAMPS,     /* time_stamp */
    LANE_INCLUDE_HALVES,  /* include_half */
    LANE_ASYNC_HALVES,    /* async_half */
    LANE_SPARE_HALVES,    /* async_half: those that only NEED_SPARE_SPANS asks for */
    LANE_HALVES_WITH_IDS, /* async_half: B and E events, in case the trace is webpack's */
    LANE_CHUNKS,          /* see collect/profile_notes.h */
    LANE_REQUEST_PARTS,   /* request_part */
    LANE_SHIFTS,          /* layout_shift */
    LANE_DROPPED_FRAMES,  /* dropped_frame */
    LANE_IMAGE_PAINTS,    /* image_paint */
    LANE_INVALIDATIONS,   /* invalidation */
    LANE_WAIT_EVENTS,     /* see wait_lanes.h */
    LANE_BEGUN_PARSES,    /* see wait_lanes.h */
    LANE_STALE_MARKS,     /* invalidation: those of EVENT_MADE_STALE that have a stack */
    LANE_IMAGE_NODES,     /* image_node */
    LANE_SELECTOR_TIMES,  /* selector_time */
    LANE_COUNTERS,        /* see counter_lanes.h */
    LANE_TRACK_CLAIMS,    /* see track_lanes.h */
    LANE_TRACK_PARTS,     /* the same */
    LANE_ROUTE_HALVES,    /* async_half */
    LANE_TASK_EDGES,      /* task_edge */
    LANE_STATES,          /* async_half */
    LANE_SIZES,           /* event_size */
    LANE_SUMMARY,         /* summary_part */
    LANE_TEXT_BLOCKS,     /* see text_blocks.h */

    /* These are made when the trace is resolved. */
    LANE_SPANS,        /* span */
    LANE_ROUTES,       /* span: a request that Node served, with its route as the label */
    LANE_INTERACTIONS, /* span: one for all the events of an interaction */
    LANE_REQUESTS,     /* request */
    LANE_LOAD_PARTS,   /* load_part */
    LANE_LOADS,        /* page_load */
    LANE_UNFINISHED,   /* unfinished_slice */
    LANE_PAIRS,        /* event_pair */
    LANE_WHOLE_SLICES, /* see format/whole_slices.h */
    LANE_TRACK_SCOPES, /* the same */
    LANE_TRACKS,       /* see track_lanes.h */
    LANE_WAKE_UPS,     /* see wait_lanes.h */
    SHARED_LANES
} shared_lane;

/* Each thread has its own of these. */
typedef enum {
    LANE_SLICES,        /* slice_record */
    LANE_TOP_LEVEL,     /* slice_record: the outermost slices, and perhaps a few more */
    LANE_HALVES,        /* see half_lanes.h */
    LANE_SAMPLES,       /* sample, for a profile that is far out of order; or see sample_blocks.h */
    LANE_SAMPLED_TASKS, /* slice_record, without a label */
    THREAD_LANES
} thread_lane;

static inline uint32_t lane_of(uint32_t thread, thread_lane lane)
{
    return SHARED_LANES + thread * THREAD_LANES + lane;
}

/* The way back, for a lane that is not shared. */

static inline uint32_t thread_of_lane(uint32_t lane)
{
    return (lane - SHARED_LANES) / THREAD_LANES;
}

static inline thread_lane kind_of_thread_lane(uint32_t lane)
{
    return (thread_lane)((lane - SHARED_LANES) % THREAD_LANES);
}

/* What the packing shares */

/* A label, or the value of an arg. The trace keeps texts in a dict until that is full, and `text`
 * is then empty. Past that, a text travels in its record: `id` is NO_ID for an arg, and for a label
 * it names a placeholder with the right categories and classes. So equal texts may have different
 * ids.
 */
typedef struct {
    uint32_t id;
    str text;
} text_ref;

#define NO_TEXT ((text_ref){NO_ID, {NULL, 0}})

/* A label that is certain to be in the dict, as that of a known event is. */
static inline text_ref interned(uint32_t id)
{
    return (text_ref){id, {NULL, 0}};
}

ALWAYS_INLINE record with_blob(record r, str blob)
{
    r.blob = blob.ptr;
    r.blob_len = (uint32_t)blob.len;
    return r;
}

ALWAYS_INLINE record with_label(record r, text_ref label)
{
    r.label = label.id;
    return with_blob(r, label.text);
}

ALWAYS_INLINE text_ref label_in(const record *r)
{
    return (text_ref){r->label, record_blob(r)};
}

#define BYTES_OF(object) ((str){(const char *)&(object), sizeof(object)})

/* Records sort by `time` and then by `dur` downward. With a key in the first and the negated time
 * in the second, the parts of one thing come together, and no table of open things is needed. */
ALWAYS_INLINE record grouped(record r, uint64_t key, int64_t time)
{
    r.time = (int64_t)key;
    r.dur = -time;
    return r;
}

/* Halves at one time keep the order of the file. */
ALWAYS_INLINE uint64_t order_of_half(uint64_t offset, bool is_end)
{
    return 2 * offset + is_end;
}

/* Slices */

/* What analyses read from the args of a slice. */
typedef struct {
    uint32_t frame; /* the function called, or the top of the recorded stack; or NO_ID */
    uint32_t text;  /* the type of event dispatched, or NO_ID */
    int64_t elements, heap_before, heap_after;
} slice_detail;

#define NO_DETAIL ((slice_detail){NO_ID, NO_ID, UNKNOWN, UNKNOWN, UNKNOWN})

typedef struct {
    int64_t start, dur;
    int64_t cpu; /* may be UNKNOWN */
    uint64_t offset;
    bool is_end; /* only in LANE_HALVES */
    text_ref label, arg;
    const void *detail; /* an unaligned slice_detail, or NULL */
} slice_record;

ALWAYS_INLINE slice_detail slice_record_detail(const slice_record *s)
{
    slice_detail detail = NO_DETAIL;
    if (s->detail)
        memcpy(&detail, s->detail, sizeof detail);
    return detail;
}

/* The blob is the detail, the label's text and the arg's text, each only if there is one. */
ALWAYS_INLINE record slice_pack(const slice_record *s, buffer *scratch)
{
    const record r = {.time = s->start,
                      .dur = s->dur,
                      .order = order_of_half(s->offset, s->is_end),
                      .cpu = s->cpu,
                      .value = (int64_t)(uint32_t)(s->arg.id + 1) << 1 | (s->detail != NULL),
                      .label = s->label.id,
                      .thread = (uint32_t)s->label.text.len};
    const str detail = {s->detail, s->detail ? sizeof(slice_detail) : 0};
    if (LIKELY((s->label.text.len | s->arg.text.len) == 0))
        return with_blob(r, detail);
    buffer_set(scratch, detail);
    buffer_add_str(scratch, s->label.text);
    buffer_add_str(scratch, s->arg.text);
    return with_blob(r, buffer_str(scratch));
}

ALWAYS_INLINE slice_record slice_unpack(const record *r)
{
    const str texts = str_from(record_blob(r), r->value & 1 ? sizeof(slice_detail) : 0);
    return (slice_record){r->time,
                          r->dur,
                          r->cpu,
                          r->order / 2,
                          r->order % 2,
                          {r->label, {texts.ptr, r->thread}},
                          {(uint32_t)(r->value >> 1) - 1, str_from(texts, r->thread)},
                          r->value & 1 ? r->blob : NULL};
}

/* A begin or an end of clang's Source. These come out in the order of the file. */
typedef struct {
    int64_t time;
    uint64_t offset;
    bool is_end;
    uint32_t thread, label;
    text_ref arg;
} include_half;

static inline record include_half_pack(const include_half *h)
{
    return with_blob((record){.order = order_of_half(h->offset, h->is_end),
                              .cpu = h->time,
                              .value = h->arg.id,
                              .label = h->label,
                              .thread = h->thread},
                     h->arg.text);
}

static inline include_half include_half_unpack(const record *r)
{
    return (include_half){r->cpu,    r->order / 2, r->order % 2,
                          r->thread, r->label,     {(uint32_t)r->value, record_blob(r)}};
}

/* A slice that was open when its writer died. These come out in the order of the file. */
typedef struct {
    int64_t start, dur;
    uint64_t offset;
    uint32_t thread;
    text_ref label;
} unfinished_slice;

static inline record unfinished_slice_pack(const unfinished_slice *s)
{
    return with_label(
        (record){.order = s->offset, .cpu = s->start, .value = s->dur, .thread = s->thread},
        s->label);
}

static inline unfinished_slice unfinished_slice_unpack(const record *r)
{
    return (unfinished_slice){r->cpu, r->value, r->order, r->thread, label_in(r)};
}

/* Samples */

/* A moment at which Node went on to other work. These come out by thread, and then by time. */
typedef struct {
    uint32_t thread;
    int64_t time;
    bool is_turn;
} task_edge;

static inline record task_edge_pack(task_edge e)
{
    return grouped((record){.label = e.is_turn}, e.thread, e.time);
}

static inline task_edge task_edge_unpack(const record *r)
{
    return (task_edge){(uint32_t)r->time, -r->dur, r->label != 0};
}

typedef struct {
    int64_t time, dur; /* it owns the interval after it */
    uint32_t stack;
    uint32_t count;        /* 1; or the hits, if there are only those; or 0 for a gap */
    uint32_t line, column; /* of the running code; 0 is unknown */
} sample;

/* `index` is its place in the file. Its length is not kept. */
static inline record sample_pack(const sample *s, uint64_t index)
{
    return (record){
        .time = s->time, .order = index, .cpu = s->line, .value = s->column, .label = s->stack};
}

static inline sample sample_unpack(const record *r)
{
    return (sample){r->time, 0, r->label, 1, (uint32_t)r->cpu, (uint32_t)r->value};
}

#endif
