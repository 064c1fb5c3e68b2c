/* The lanes that describe the file itself. See lanes.h for how a lane is packed. */
#ifndef TRACE_FILE_LANES_H
#define TRACE_FILE_LANES_H

#include "trace/lanes.h"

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
