/* --track: the tracks of a trace, as the threads of another that shares its names and its clock. So
 * whatever works on threads and slices works on tracks and their spans. */
#ifndef FILTER_TRACKS_H
#define FILTER_TRACKS_H

#include "trace/trace.h"
#include "trace/track_lanes.h"

/* It lives in `p`. Unless `may_match_nothing`, a glob that matches no track fails the job. */
const trace *trace_of_tracks(pool *p, const trace *t, string_list globs, bool may_match_nothing);

/* The trace that has the real threads. */
static inline const trace *trace_of_threads(const trace *t)
{
    return t->of_threads ? t->of_threads : t;
}

/* Whether one of the globs matches its name, or its group and name. `whole` gets the latter. */
bool track_matches(string_list globs, track_name named, buffer *whole);

/* In such a trace, if it has NEED_TEXT, LANE_TRACK_CLAIMS says which events are on which thread. */
static inline record event_on_track_pack(uint64_t offset, uint32_t thread)
{
    return (record){.time = (int64_t)offset, .thread = thread};
}

/* NO_ID for an event that is on none of the tracks. Events must come in the order of the file. */
uint32_t thread_of_event_on_track(spool_cursor *claims, const record **next, uint64_t offset);

#endif
