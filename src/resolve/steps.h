/* The steps of trace_resolve(), in their order. Each has a file of its own, and may use what the
 * steps before it have found. False means that the job has failed. */
#ifndef RESOLVE_STEPS_H
#define RESOLVE_STEPS_H

#include "trace/adding.h"
#include "trace/track_lanes.h"

bool resolve_cut_facts(trace *t);
bool resolve_webpack(trace *t);
void resolve_producer_by_events(trace *t);
bool resolve_spans(trace *t);
bool resolve_routes(trace *t);
bool resolve_call_trees(trace *t);
bool resolve_threads(trace *t);

/* *started_at is when the browser says that tracing started, or UNKNOWN. */
bool resolve_page(trace *t, int64_t *started_at);
bool resolve_loads(trace *t);
void resolve_producer(trace *t);
void resolve_bounds(trace *t, int64_t started_at);

bool resolve_sample_order(trace *t);
bool resolve_sample_gaps(trace *t);
bool resolve_slices(trace *t);
bool resolve_includes(trace *t);
bool resolve_time_stamps(trace *t);
bool resolve_states(trace *t);
bool resolve_tracks(trace *t);
bool resolve_interactions(trace *t);
bool resolve_requests(trace *t);
bool resolve_wake_ups(trace *t);
bool resolve_sampled_tasks(trace *t);

/* What the steps share */

/* A cursor in a pool of its own, which the caller destroys. It is empty on failure. */
spool_cursor open_lane_to_resolve(trace *t, uint32_t lane, const char *purpose);

/* Puts the span on the track that its event at `offset` claims; or else on that track of a binary
 * trace, unless that is 0. */
void offer_to_tracks(trace *t, track_span s, uint64_t offset, uint64_t binary_track);

/* Puts it on that track, inside those that were begun before it. */
void put_on_track(trace *t, track_span s, uint64_t track);

/* NO_ID on failure. */
uint32_t add_stack(trace *t, uint32_t parent, uint32_t frame);

#endif
