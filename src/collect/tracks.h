/* The handlers of what says which track a span lies on. resolve/tracks.c joins them. */
#ifndef COLLECT_TRACKS_H
#define COLLECT_TRACKS_H

#include "collect/collector.h"

/* For NEED_TRACKS: the begin of a span, and a console.timeStamp with its args.data. */
void collect_track_of_span(collector *c, const event *e, bool is_measure);
void collect_track_of_stamp(collector *c, const event *e, json_node data);

void collect_track(void *target, uint64_t track, uint64_t parent, str name, uint64_t offset);

ALWAYS_INLINE bool is_state(const event *e)
{
    return event_has(e, FIELD_SCOPE) && str_starts(e->fields[FIELD_SCOPE], STATE_SCOPE);
}

void collect_state(collector *c, const event *e, uint32_t thread);

#endif
