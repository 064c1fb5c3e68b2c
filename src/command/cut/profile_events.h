/* Writes a trace's profiles anew as Profile and ProfileChunk events, for a part of the trace.
 *
 * A chunk holds only the nodes that are new and times that count from the chunk before, so one
 * cannot be kept without all earlier ones. */
#ifndef COMMAND_CUT_PROFILE_EVENTS_H
#define COMMAND_CUT_PROFILE_EVENTS_H

#include "command/cut/trace_writer.h"
#include "export/profile_builder.h"

/* What viewers need from the old chunks, and the first pass over the text did not keep. */
typedef struct {
    pool *pool;
    const view *view;
    id_map script_of_stack;  /* V8's ids */
    VEC(int64_t) last_chunk; /* by thread: its ts */
    spool trace_ids;         /* a lane for each thread; label: the stack; blob: the id */
    uint64_t trace_id_count;
    buffer text;
} profile_events;

void profile_events_init(profile_events *p, pool *memory, const view *v);

/* Learns from one event of the thread's profile. */
void profile_events_read(profile_events *p, uint32_t thread, const event *e);

/* `x` has that thread alone, and is finished. `number` tells the profile from the others. */
void profile_events_write(profile_events *p, trace_writer *to, const profile_builder *x,
                          uint32_t thread, size_t number);

#endif
