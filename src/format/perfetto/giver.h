/* The Perfetto reader's end of the sink. It may run on a thread of its own, so it shares nothing
 * with the decoder. */
#ifndef FORMAT_PERFETTO_GIVER_H
#define FORMAT_PERFETTO_GIVER_H

#include "format/perfetto/state.h"

typedef struct giver {
    job *job;
    sink sink;
    uint64_t given_bytes; /* since the last end of a block */
    event event;
    const track_event *given; /* what that was made from */
    char phase[2 * PADDING];
    buffer scalars, json;

    /* The pid and the tid of the events that are relayed. */
    str thread[2];
    buffer thread_texts[2];
} giver;

ALWAYS_INLINE bool is_half_of_span(const track_event *e)
{
    return e->is_half && (e->phase == 'b' || e->phase == 'e');
}

/* giver.c */
void perfetto_give_event(giver *g, const track_event *from, str pid, str tid, uint64_t offset);
void perfetto_give_overhead(giver *g, const char *name, uint64_t offset, uint64_t bytes);

/* relayed.c. These call the sink by way of the reader's relay. False if it is too large for
 * that: the relay is then drained, and the caller gives it to the sink itself. */
bool perfetto_relay_event(perfetto_reader *r, const track_event *e, uint64_t offset);
bool perfetto_relay_overhead(perfetto_reader *r, const char *name, uint64_t bytes);
bool perfetto_relay_track(perfetto_reader *r, uint64_t uuid, uint64_t parent, str name);
void perfetto_use_relay(void *reader, relay *to);

#endif
