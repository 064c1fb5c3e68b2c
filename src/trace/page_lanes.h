/* The lanes of a page's loads, paints, shifts and frames. See lanes.h for how a lane is packed. */
#ifndef TRACE_PAGE_LANES_H
#define TRACE_PAGE_LANES_H

#include "trace/lanes.h"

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
    str text; /* the URL of a navigation, or the element of a largest paint */
} load_part;

static inline record load_part_pack(const load_part *p)
{
    const record r = {.order = p->offset,
                      .cpu = p->node,
                      .value = p->detail,
                      .label = p->role,
                      .thread = p->thread};
    return with_blob(grouped(r, p->key, p->time), p->text);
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
    str url, element; /* the second is Chrome's name for that node, or empty */
} page_load;

/* The blob of a load starts with this. */
typedef struct {
    paint first_pixels, first_paint, largest_paint;
    int64_t largest_node;
    uint64_t element_len;
} page_load_head;

static inline record page_load_pack(const page_load *load, buffer *scratch)
{
    const page_load_head head = {load->first_pixels, load->first_paint, load->largest_paint,
                                 load->largest_node, load->element.len};
    buffer_set(scratch, BYTES_OF(head));
    buffer_add_str(scratch, load->element);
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
    page_load_head head;
    memcpy(&head, r->blob, sizeof head);
    const str texts = str_from(record_blob(r), sizeof head),
              element = str_first(texts, head.element_len);
    return (page_load){r->time,
                       r->order,
                       r->thread,
                       r->label,
                       (load_kind)(r->value & 3),
                       (uint64_t)r->cpu,
                       head.first_pixels,
                       head.first_paint,
                       head.largest_paint,
                       head.largest_node,
                       (uint32_t)(r->value >> 2),
                       str_from(texts, element.len),
                       element};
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

/* That a node is an image without a size, or that it painted an image. These come out by node, the
 * former first. */
typedef struct {
    uint64_t node; /* a hash of its process and id */
    bool is_unsized;
    uint64_t url; /* a hash, under 60 bits */
    uint64_t offset;
} image_node;

static inline record image_node_pack(const image_node *n)
{
    return (record){.time = (int64_t)n->node,
                    .dur = n->is_unsized,
                    .order = n->offset,
                    .value = (int64_t)n->url};
}

static inline image_node image_node_unpack(const record *r)
{
    return (image_node){(uint64_t)r->time, r->dur != 0, (uint64_t)r->value, r->order};
}

/* What one CSS selector cost in one restyling. */
typedef struct {
    int64_t time, elapsed, attempts, matches;
    uint32_t thread, label;
    str selector;
} selector_time;

static inline record selector_time_pack(const selector_time *s)
{
    return with_blob((record){.time = s->time,
                              .order = (uint64_t)s->matches,
                              .cpu = s->elapsed,
                              .value = s->attempts,
                              .label = s->label,
                              .thread = s->thread},
                     s->selector);
}

static inline selector_time selector_time_unpack(const record *r)
{
    return (selector_time){r->time,   r->cpu,   r->value,      (int64_t)r->order,
                           r->thread, r->label, record_blob(r)};
}

typedef enum { STALE_STYLE, STALE_LAYOUT, CHANGE_OF_STYLE, REACHED_BY_CHANGE } invalidation_kind;

/* Something made the style or the layout of a node stale. */
typedef struct {
    int64_t time;
    uint64_t offset;
    uint32_t thread, label;
    uint32_t frame; /* the top of the recorded stack, or NO_ID */
    invalidation_kind kind;
    str reason;
    uint32_t set; /* ties a change to the elements that it reached; or 0 */
} invalidation;

static inline record invalidation_pack(const invalidation *i)
{
    return with_blob((record){.time = i->time,
                              .order = i->offset,
                              .cpu = (int64_t)i->set << 2 | i->kind,
                              .value = i->frame,
                              .label = i->label,
                              .thread = i->thread},
                     i->reason);
}

static inline invalidation invalidation_unpack(const record *r)
{
    return (invalidation){r->time,
                          r->order,
                          r->thread,
                          r->label,
                          (uint32_t)r->value,
                          (invalidation_kind)(r->cpu & 3),
                          record_blob(r),
                          (uint32_t)(r->cpu >> 2)};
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

#endif
