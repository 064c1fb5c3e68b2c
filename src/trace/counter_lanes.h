/* What LANE_COUNTERS holds. See lanes.h for the rules that all lanes share. */
#ifndef TRACE_COUNTER_LANES_H
#define TRACE_COUNTER_LANES_H

#include "trace/lanes.h"

/* One event with a value for each of several series. They are parsed only if a question takes it.
 */
typedef struct {
    int64_t time;
    uint64_t offset;
    uint32_t thread;
    bool is_of_page; /* Chrome's UpdateCounters, which counts for a thread and not for a process */
    text_ref label;
    str id;
    str args; /* JSON */
} counter_event;

/* The args come last in the blob, where they are padded. */
static inline record counter_event_pack(const counter_event *e, buffer *scratch)
{
    buffer_set(scratch, e->label.text);
    buffer_add_str(scratch, e->id);
    buffer_add_str(scratch, e->args);
    return with_blob((record){.time = e->time,
                              .order = e->offset,
                              .cpu = (int64_t)e->label.text.len,
                              .value = (int64_t)e->id.len << 1 | e->is_of_page,
                              .label = e->label.id,
                              .thread = e->thread},
                     buffer_str(scratch));
}

static inline counter_event counter_event_unpack(const record *r)
{
    const str name = {r->blob, (size_t)r->cpu}, id = {str_end(name), (size_t)r->value >> 1};
    return (counter_event){r->time,
                           r->order,
                           r->thread,
                           r->value & 1,
                           {r->label, name},
                           id,
                           str_from(record_blob(r), name.len + id.len)};
}

#endif
