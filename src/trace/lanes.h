/* The lanes of a trace's spool, and what each holds.
 *
 * A spool knows only `record`, whose numbers mean nothing to it. Each lane has a struct here, with
 * the functions that pack it into a record and unpack it again; no other file reads a trace's
 * record by its fields. An `offset` is that of the event in the text. Unpacked texts point into the
 * record, and so last until the cursor moves on. A `scratch` holds the blob of the record that is
 * returned. */
#ifndef TRACE_LANES_H
#define TRACE_LANES_H

#include "base/dict.h"
#include "spool/record.h"
#include "trace/known_events.h"

/* Each comes out in order of time, longest first and then by offset, unless its struct says more.
 */
typedef enum {
    LANE_NAMES,          /* name_event */
    LANE_PAGE_EVENTS,    /* page_event */
    LANE_MARKS,          /* mark */
    LANE_TIME_STAMPS,    /* time_stamp */
    LANE_INCLUDE_HALVES, /* include_half */
    LANE_ASYNC_HALVES,   /* async_half */
    LANE_SPARE_HALVES,   /* async_half: those that only NEED_SPARE_SPANS asks for */
    LANE_REQUEST_PARTS,  /* request_part */
    LANE_SHIFTS,         /* layout_shift */
    LANE_DROPPED_FRAMES, /* dropped_frame */
    LANE_IMAGE_PAINTS,   /* image_paint */
    LANE_INVALIDATIONS,  /* invalidation */
    LANE_WAIT_CLUES,     /* see wait_lanes.h */
    LANE_COUNTERS,       /* see counter_lanes.h */
    LANE_SIZES,          /* event_size */
    LANE_SUMMARY,        /* summary_part */
    LANE_TEXT_BLOCKS,    /* see text_blocks.h */

    /* These are made when the trace is resolved. */
    LANE_SPANS,        /* span */
    LANE_INTERACTIONS, /* span: one for all the events of an interaction */
    LANE_REQUESTS,     /* request */
    LANE_LOAD_PARTS,   /* load_part */
    LANE_LOADS,        /* page_load */
    LANE_UNFINISHED,   /* unfinished_slice */
    LANE_PAIRS,        /* event_pair */
    LANE_WAKE_UPS,     /* see wait_lanes.h */
    SHARED_LANES
} shared_lane;

/* Each thread has its own of these. */
typedef enum {
    LANE_SLICES,    /* slice_record */
    LANE_TOP_LEVEL, /* slice_record: the outermost slices, and perhaps a few more */
    LANE_HALVES,    /* slice_record: a B or an E, whose `cpu` is its tts */
    LANE_SAMPLES,   /* sample, for a profile that is far out of order; or see sample_blocks.h */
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
 * it names a stand-in with the right categories and classes. So equal texts may have different ids.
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

/* Spans and marks */

/* In the order in which a name in -r is looked for. */
typedef enum { SPAN_MEASURE, SPAN_TIMER, SPAN_ASYNC } span_kind;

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

static inline record span_pack(const span *s)
{
    const record r = with_label((record){.time = s->start,
                                         .dur = s->dur,
                                         .order = s->offset,
                                         .value = s->kind << 1 | s->is_interaction,
                                         .thread = s->thread},
                                s->label);
    return s->is_interaction ? with_blob(r, BYTES_OF(s->timing)) : r;
}

/* The span of a console.timeStamp, which is a timer like any other to all but an index. */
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

static inline record span_pack_with_args(const span *s, buffer *scratch)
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

static inline span span_unpack(const record *r)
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

/* These come out by key, and then by time. Of an end, `begun` has only the time, the offset, the
 * kind and the args. */
typedef struct {
    uint64_t key;       /* a hash of what the two halves share, but for the name */
    uint64_t name_hash; /* under 63 bits; 0 for an end without a name */
    bool is_end;
    span begun;
} async_half;

static inline record async_half_pack(const async_half *h, buffer *scratch)
{
    record r = grouped(span_pack_with_args(&h->begun, scratch), h->key, h->begun.start);
    r.order = order_of_half(h->begun.offset, h->is_end);
    r.cpu = (int64_t)h->name_hash;
    return r;
}

static inline async_half async_half_unpack(const record *r)
{
    async_half h = {(uint64_t)r->time, (uint64_t)r->cpu, r->order % 2, span_unpack(r)};
    h.begun.start = -r->dur;
    h.begun.dur = 0;
    h.begun.offset = r->order / 2;
    return h;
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
    r.value = (int64_t)s->end.name.len;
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
              end = {str_end(start), (size_t)r->value};
    time_stamp s = {mark_unpack(r), {times[0], start}, {times[1], end}};
    s.call.label.text = str_between(str_end(end), str_end(record_blob(r)));
    return s;
}

/* The page and its requests */

/* An event whose args are read only when the trace is resolved. */
typedef struct {
    int64_t time;
    uint64_t offset;
    uint32_t thread;
    event_role role;
    str args;
    uint32_t label; /* NAMELESS unless the query needs the page's metrics */
} page_event;

static inline record page_event_pack(const page_event *e)
{
    return with_blob((record){.time = e->time,
                              .order = e->offset,
                              .value = e->label,
                              .label = e->role,
                              .thread = e->thread},
                     e->args);
}

static inline page_event page_event_unpack(const record *r)
{
    return (page_event){r->time,        r->order,          r->thread, (event_role)r->label,
                        record_blob(r), (uint32_t)r->value};
}

/* A navigation of the main frame, or one of its paints. These come out by key, and then by time. */
typedef struct {
    uint64_t key; /* a hash of the navigationId */
    int64_t time;
    int64_t detail; /* the label of a navigation, or the candidateIndex of a paint */
    int64_t node;   /* that a largest paint shows, or UNKNOWN */
    uint64_t offset;
    uint32_t thread;
    event_role role;
    str url;
} load_part;

static inline record load_part_pack(const load_part *p)
{
    const record r = {.order = p->offset,
                      .cpu = p->node,
                      .value = p->detail,
                      .label = p->role,
                      .thread = p->thread};
    return with_blob(grouped(r, p->key, p->time), p->url);
}

static inline load_part load_part_unpack(const record *r)
{
    return (load_part){(uint64_t)r->time,    -r->dur,       r->value, r->cpu, r->order, r->thread,
                       (event_role)r->label, record_blob(r)};
}

typedef struct {
    int64_t time; /* or UNKNOWN */
    uint64_t offset;
} paint;

/* The offset of a paint that has no event of its own. It lies past every event. */
#define PAINT_WITHOUT_EVENT ((uint64_t)INT64_MAX)

typedef enum { LOAD_HARD, LOAD_SOFT, LOAD_RESTORE } load_kind;

/* A navigation of the main frame. */
typedef struct {
    int64_t start;
    uint64_t offset;
    uint32_t thread, process; /* a restore is reported by the browser, not by the page's process */
    load_kind kind;
    uint64_t key; /* that of its parts, and of the request for its document */
    paint first_pixels, first_paint, largest_paint;
    int64_t largest_node; /* or UNKNOWN */
    uint32_t label;
    str url;
} page_load;

static inline record page_load_pack(const page_load *load, buffer *scratch)
{
    const paint paints[] = {load->first_pixels, load->first_paint, load->largest_paint};
    buffer_set(scratch, BYTES_OF(paints));
    buffer_add_str(scratch, BYTES_OF(load->largest_node));
    buffer_add_str(scratch, load->url);
    return with_blob((record){.time = load->start,
                              .order = load->offset,
                              .cpu = (int64_t)load->key,
                              .value = (int64_t)load->label << 2 | load->kind,
                              .label = load->process,
                              .thread = load->thread},
                     buffer_str(scratch));
}

static inline page_load page_load_unpack(const record *r)
{
    paint paints[3];
    int64_t node;
    memcpy(paints, r->blob, sizeof paints);
    memcpy(&node, r->blob + sizeof paints, sizeof node);
    return (page_load){r->time,
                       r->order,
                       r->thread,
                       r->label,
                       (load_kind)(r->value & 3),
                       (uint64_t)r->cpu,
                       paints[0],
                       paints[1],
                       paints[2],
                       node,
                       (uint32_t)(r->value >> 2),
                       str_from(record_blob(r), sizeof paints + sizeof node)};
}

/* An image that was the largest one painted so far. */
typedef struct {
    int64_t time, node;
    uint64_t offset;
    uint32_t thread;
    str url;
} image_paint;

static inline record image_paint_pack(const image_paint *p)
{
    return with_blob(
        (record){.time = p->time, .order = p->offset, .value = p->node, .thread = p->thread},
        p->url);
}

static inline image_paint image_paint_unpack(const record *r)
{
    return (image_paint){r->time, r->value, r->order, r->thread, record_blob(r)};
}

/* Something made the style or the layout of a node stale. */
typedef struct {
    int64_t time;
    uint64_t offset;
    uint32_t thread, label;
    uint32_t frame; /* the top of the recorded stack, or NO_ID */
    bool is_layout;
    str reason;
} invalidation;

static inline record invalidation_pack(const invalidation *i)
{
    return with_blob((record){.time = i->time,
                              .order = i->offset,
                              .cpu = i->is_layout,
                              .value = i->frame,
                              .label = i->label,
                              .thread = i->thread},
                     i->reason);
}

static inline invalidation invalidation_unpack(const record *r)
{
    return (invalidation){r->time,     r->order,      r->thread, r->label, (uint32_t)r->value,
                          r->cpu != 0, record_blob(r)};
}

/* Navigations are in the same lane, since each ends a window of shifts. */
typedef struct {
    int64_t time;
    uint64_t offset;
    uint32_t thread, label;
    bool is_navigation;
    double score;
} layout_shift;

static inline record layout_shift_pack(const layout_shift *s)
{
    const record r = {.time = s->time, .order = s->offset, .label = s->label, .thread = s->thread};
    return s->is_navigation ? r : with_blob(r, BYTES_OF(s->score));
}

static inline layout_shift layout_shift_unpack(const record *r)
{
    layout_shift s = {r->time, r->order, r->thread, r->label, r->blob_len == 0};
    if (!s.is_navigation)
        memcpy(&s.score, r->blob, sizeof s.score);
    return s;
}

/* These come out by frame, and then by time. A frame may be reported more than once. */
typedef struct {
    uint64_t frame;
    int64_t time, layer_tree;
    uint64_t offset;
    uint32_t thread, label;
    bool is_partial; /* the compositor presented it without the main thread's update */
} dropped_frame;

static inline record dropped_frame_pack(const dropped_frame *d)
{
    const record r = {.order = d->offset,
                      .cpu = d->is_partial,
                      .value = d->layer_tree,
                      .label = d->label,
                      .thread = d->thread};
    return grouped(r, d->frame, d->time);
}

static inline dropped_frame dropped_frame_unpack(const record *r)
{
    return (dropped_frame){(uint64_t)r->time, -r->dur,  r->value,   r->order,
                           r->thread,         r->label, r->cpu != 0};
}

typedef enum {
    BLOCKING_UNRECORDED,
    BLOCKS_NOTHING,
    BLOCKS_PARSER, /* from inside the body, so what precedes it may be painted */
    BLOCKS_RENDERING,
} request_blocking;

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

/* The blob of a request or of a part. */
typedef struct {
    uint64_t key, type_len;
    request_facts facts;
} request_head;

static inline str request_blob(uint64_t key, const request_facts *facts, str type, str url,
                               buffer *scratch)
{
    const request_head head = {key, type.len, *facts};
    buffer_set(scratch, BYTES_OF(head));
    buffer_add_str(scratch, type);
    buffer_add_str(scratch, url);
    return buffer_str(scratch);
}

static inline request_head request_blob_unpack(const record *r, str *type, str *url)
{
    request_head head;
    memcpy(&head, r->blob, sizeof head);
    *type = (str){r->blob + sizeof head, (size_t)head.type_len};
    *url = str_from(record_blob(r), sizeof head + type->len);
    return head;
}

/* One event about a request. These come out by key, and then by time. */
typedef struct {
    uint64_t key; /* a hash of the requestId */
    int64_t time;
    int64_t amount; /* the status of a response, or the bytes of a finish; or UNKNOWN */
    uint64_t offset;
    uint32_t thread, label;
    event_role role;
    str url, type;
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
                     request_blob(p->key, &p->facts, p->type, p->url, scratch));
}

static inline request_part request_part_unpack(const record *r)
{
    request_part p = {(uint64_t)r->time, -r->dur,  r->value,          r->order,
                      r->thread,         r->label, (event_role)r->cpu};
    p.facts = request_blob_unpack(r, &p.type, &p.url).facts;
    return p;
}

typedef struct {
    int64_t start;
    int64_t dur, status, bytes; /* each may be UNKNOWN */
    uint64_t offset;
    uint32_t thread, label;
    str url, type;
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
                     request_blob(q->key, &q->facts, q->type, q->url, scratch));
}

static inline request request_unpack(const record *r)
{
    request q = {r->time, r->dur, r->cpu, r->value, r->order, r->thread, r->label};
    const request_head head = request_blob_unpack(r, &q.type, &q.url);
    q.key = head.key;
    q.facts = head.facts;
    return q;
}

/* How long it was on the network, or UNKNOWN. What a cache answers may end before it starts. */
static inline int64_t request_network_time(const request *q)
{
    return q->facts.network_end == UNKNOWN ? UNKNOWN : max64(0, q->facts.network_end - q->start);
}

/* The file itself */

typedef enum { NAMES_THREAD, NAMES_PROCESS, NAMES_SCRIPT } name_kind;

/* A thread_name, a process_name, or a script that a thread ran. These come out in the order of the
 * file. */
typedef struct {
    uint64_t offset;
    uint32_t thread;
    name_kind kind;
    str name;
} name_event;

static inline record name_event_pack(const name_event *e)
{
    return with_blob((record){.order = e->offset, .value = e->kind, .thread = e->thread}, e->name);
}

static inline name_event name_event_unpack(const record *r)
{
    return (name_event){r->order, r->thread, (name_kind)r->value, record_blob(r)};
}

/* These come out in the order of the file. */
typedef struct {
    int64_t time; /* UNKNOWN for metadata */
    int64_t dur, bytes;
    uint64_t offset;
    uint32_t thread;
    text_ref label;
} event_size;

/* The offset is in `time`, so that `dur` can hold a length without changing the order. */
static inline record event_size_pack(const event_size *s)
{
    return with_label((record){.time = (int64_t)s->offset,
                               .dur = s->dur,
                               .cpu = s->time,
                               .value = s->bytes,
                               .thread = s->thread},
                      s->label);
}

static inline event_size event_size_unpack(const record *r)
{
    return (event_size){r->cpu, r->dur, r->value, (uint64_t)r->time, r->thread, label_in(r)};
}

/* A slice or span, and another event that it is made from. */
typedef struct {
    int64_t start, dur;
    uint64_t offset, partner_offset;
    uint32_t thread;
    bool is_time_stamp; /* the partner is a mark that it names, or the stamp itself */
    text_ref label, args;
} event_pair;

/* The blob is the label's text, whose length is in `cpu`, and then that of the args. */
static inline record event_pair_pack(const event_pair *p, buffer *scratch)
{
    buffer_set(scratch, p->label.text);
    buffer_add_str(scratch, p->args.text);
    return with_blob((record){.time = p->start,
                              .dur = p->dur,
                              .order = p->offset,
                              .cpu = (int64_t)p->label.text.len << 33 |
                                     (int64_t)(uint32_t)(p->args.id + 1) << 1 | p->is_time_stamp,
                              .value = (int64_t)p->partner_offset,
                              .label = p->label.id,
                              .thread = p->thread},
                     buffer_str(scratch));
}

static inline event_pair event_pair_unpack(const record *r)
{
    const str name = str_first(record_blob(r), (size_t)(r->cpu >> 33));
    return (event_pair){
        r->time,          r->dur,
        r->order,         (uint64_t)r->value,
        r->thread,        r->cpu & 1,
        {r->label, name}, {(uint32_t)(r->cpu >> 1) - 1, str_from(record_blob(r), name.len)}};
}

/* A member of a summary, or one of its runs. These come out by `index`. */
typedef struct {
    uint64_t index;
    str key, json;
} summary_part;

static inline record summary_part_pack(const summary_part *p, buffer *scratch)
{
    buffer_set(scratch, p->key);
    buffer_add_str(scratch, p->json);
    return with_blob((record){.order = p->index, .value = (int64_t)p->key.len},
                     buffer_str(scratch));
}

static inline summary_part summary_part_unpack(const record *r)
{
    return (summary_part){r->order, str_first(record_blob(r), (size_t)r->value),
                          str_from(record_blob(r), (size_t)r->value)};
}

#endif
