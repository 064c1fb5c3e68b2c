#include "index/by_need.h"

#include "trace/counter_lanes.h"
#include "trace/page_lanes.h"
#include "trace/track_lanes.h"
#include "trace/wait_lanes.h"

#define NEEDS_OF_HALVES (NEED_SLICES | NEED_HALVES)

static const need_set needs_of_family[SPAN_FAMILIES] = {
    [SPANS_OF_TIMINGS] = NEED_ASYNC | NEED_TIMINGS,
    [SPANS_OF_INPUTS] = NEED_ASYNC | NEED_INTERACTIONS,
    [OTHER_SPANS] = NEED_ASYNC,
    [SPANS_OF_READER] = EVERY_QUERY,
};

/* These two have no default, so that the compiler asks for a case for each new lane. */

static need_set needs_of_shared_lane(shared_lane lane)
{
    switch (lane) {
    case LANE_NAMES:
    case LANE_TIME_STAMPS:
    case LANE_INCLUDE_HALVES:
    case LANE_ASYNC_HALVES:
    case LANE_SPARE_HALVES:
    case LANE_LOAD_PARTS:
    case LANE_HALVES_WITH_IDS:
    case LANE_CHUNKS:
    case LANE_SIZES:
    case LANE_WHOLE_SLICES:
    case LANE_SUMMARY:
    case LANE_BEGUN_PARSES:
    case LANE_TRACK_CLAIMS:
    case LANE_TRACK_PARTS:
    case LANE_TRACK_SCOPES:
    case LANE_STATES:
    case LANE_ROUTE_HALVES:
    case LANE_TASK_EDGES:
    case SHARED_LANES:
        return 0;
    case LANE_MARKS:
        return NEED_TIMINGS;
    case LANE_REQUEST_PARTS:
    case LANE_REQUESTS:
        return NEED_REQUESTS;
    case LANE_SHIFTS:
    case LANE_DROPPED_FRAMES:
    case LANE_LOADS:
        return NEED_PAGE_METRICS;
    case LANE_IMAGE_PAINTS:
        return NEED_LOAD_PHASES;
    case LANE_INVALIDATIONS:
        return NEED_INVALIDATIONS;
    case LANE_STALE_MARKS:
    case LANE_IMAGE_NODES:
        return NEED_SHIFT_CAUSES;
    case LANE_TRACKS:
        return NEED_TRACKS;
    case LANE_SELECTOR_TIMES:
        return NEED_SELECTOR_TIMES;
    case LANE_WAIT_EVENTS:
    case LANE_WAKE_UPS:
        return NEED_WAIT_EVENTS;
    case LANE_COUNTERS:
        return NEED_COUNTERS;
    case LANE_SPANS:
        return NEED_ASYNC;
    case LANE_ROUTES:
        return NEED_ROUTES;
    case LANE_INTERACTIONS:
        return NEED_INTERACTIONS;
    case LANE_UNFINISHED:
        return NEEDS_OF_HALVES;
    case LANE_PAIRS:
        return NEED_PAIRS;
    case LANE_PAGE_EVENTS:
    case LANE_TEXT_BLOCKS:
        break;
    }
    return EVERY_QUERY;
}

static need_set needs_of_thread_lane(thread_lane lane)
{
    switch (lane) {
    case LANE_HALVES:
    case THREAD_LANES:
        return 0;
    case LANE_TOP_LEVEL:
        return NEED_TOP_LEVEL;
    case LANE_SAMPLES:
        return NEED_SAMPLES;
    case LANE_SAMPLED_TASKS:
        return NEED_LOOP_TURNS;
    case LANE_SLICES:
        break;
    }
    return NEEDS_OF_HALVES;
}

need_set needs_of_lane(uint32_t lane)
{
    return lane < SHARED_LANES ? needs_of_shared_lane(lane)
                               : needs_of_thread_lane(kind_of_thread_lane(lane));
}

static need_set needs_of_span(const trace *t, const record *r)
{
    const span s = span_unpack(r);
    if (s.kind != SPAN_ASYNC)
        return span_is_of_time_stamp(r) ? NEED_TIMINGS : needs_of_family[SPANS_OF_TIMINGS];
    const bool is_input = str_is(trace_label_name(t, s.label), "EventTiming");
    return needs_of_family[is_input ? SPANS_OF_INPUTS : OTHER_SPANS];
}

static need_set needs_of_wait_event(wait_event_kind kind)
{
    return kind == WAIT_EVENT_FLOW_STARTED || kind == WAIT_EVENT_FLOW_ARRIVED ? NEED_FLOWS
                                                                              : NEED_WAIT_EVENTS;
}

need_set needs_of_record(const trace *t, uint32_t lane, const record *r)
{
    switch (lane) {
    case LANE_SPANS:
        return needs_of_span(t, r);
    case LANE_WAIT_EVENTS:
        return needs_of_wait_event(wait_event_unpack(r).kind);
    case LANE_WAKE_UPS:
        return needs_of_wait_event(wake_up_place(r).kind);
    case LANE_TRACKS:
        return is_of_pages_track(r) ? NEED_TRACKS : NEED_ASYNC;
    case LANE_INVALIDATIONS:
        return (invalidation_unpack(r).kind == REACHED_BY_CHANGE ? 0 : NEED_INVALIDATIONS) |
               (invalidation_unpack(r).kind >= CHANGE_OF_STYLE ? NEED_STYLE_CHANGES : 0);
    case LANE_COUNTERS:
        return NEED_COUNTERS | (counter_event_unpack(r).is_of_page ? NEED_PAGE_COUNTERS : 0);
    default:
        return needs_of_lane(lane);
    }
}

static need_set with_implied_needs(const trace *t, need_set needs)
{
    const bool has_spare_spans = (needs & NEED_SPARE_SPANS) && !t->is_full_of_tasks;
    return needs | EVERY_QUERY | (has_spare_spans ? NEED_ASYNC : 0);
}

need_set needs_in_effect(const trace *t)
{
    return with_implied_needs(t, t->needs);
}

static bool has_lines(const trace *t)
{
    for (size_t id = 0; id < t->profiles.count; id++)
        if (t->profiles.items[id].lines.count || t->profiles.items[id].columns.count)
            return true;
    return false;
}

/* Each of these is rare, and would be a second pass's worth of code to undo. */
static bool can_narrow(const trace *t)
{
    const warning_set *warnings = &t->job->warnings;
    const need_set needs = t->needs;
    const need_set some_spans = NEED_TIMINGS | NEED_INTERACTIONS | NEED_SPARE_SPANS;
    /* These are met only where a query looks inside the args. */
    const bool has_bad_args = warnings->count[WARN_ARGS_TOO_LARGE] ||
                              warnings->count[WARN_BROKEN_PACKET] ||
                              warnings->count[WARN_UNKNOWN_INTERNED_ID];
    return !has_bad_args && (!trace_has_only_hit_counts(t) || (needs & NEED_SAMPLES)) &&
           (!warnings->count[WARN_BAD_TIME] || !has_lines(t) || (needs & NEED_LINES)) &&
           (!t->pairing.crosses_families || (needs & NEED_ASYNC) || !(needs & some_spans)) &&
           (!trace_traits(t)->writes_includes ||
            (needs & (NEED_SLICES | NEED_ASYNC | NEED_SPARE_SPANS)));
}

void narrow_warnings(const trace *t, need_set wanted, warning_set *warnings)
{
    static const need_set needs_of_warning[WARNING_KINDS] = {
        [WARN_UNCLOSED_BEGIN] = NEEDS_OF_HALVES, [WARN_UNFINISHED] = NEEDS_OF_HALVES,
        [WARN_ORPHAN_END] = NEEDS_OF_HALVES,     [WARN_SAMPLE_GAP] = NEED_SAMPLES,
        [WARN_UNKNOWN_NODE] = NEED_SAMPLES,      [WARN_UNANSWERED_REQUEST] = NEED_ROUTES,
    };
    const need_set needs = with_implied_needs(t, wanted);
    for (int kind = 0; kind < WARNING_KINDS; kind++)
        if (needs_of_warning[kind] && !(needs_of_warning[kind] & needs))
            warnings->count[kind] = 0;
    warnings->count[WARN_UNPAIRED_ASYNC] = 0;
    for (int family = 0; family < SPAN_FAMILIES; family++)
        if (needs_of_family[family] & needs)
            warning_add_many(warnings, WARN_UNPAIRED_ASYNC, t->pairing.first_unpaired[family],
                             t->pairing.unpaired[family]);
}

/* Source maps are looked up, and missed, only for the frames in use. */
static void narrow_frames(trace *t)
{
    const need_set needs = t->needs;
    const unsigned uses =
        (needs & NEED_SAMPLES ? FRAME_OF_NODE : 0) | (needs & NEED_CALLS ? FRAME_OF_CALL : 0) |
        (needs & NEED_CULPRITS ? FRAME_OF_CULPRIT : 0) |
        (needs & NEED_INVALIDATIONS ? FRAME_OF_INVALIDATION : 0) |
        (needs & (NEED_INVALIDATIONS | NEED_STYLE_CHANGES) ? FRAME_OF_STYLE_CHANGE : 0) |
        (needs & NEED_SHIFT_CAUSES ? FRAME_OF_STALE_MARK : 0) |
        (needs & NEED_WAIT_EVENTS ? FRAME_OF_LINK : 0);
    for (size_t frame = 0; frame < t->frame_uses.count; frame++)
        t->frame_uses.items[frame] &= uses;
}

bool narrow_to_needs(trace *t)
{
    if (!can_narrow(t))
        return false;
    narrow_warnings(t, t->needs, &t->job->warnings);
    narrow_frames(t);
    for (size_t id = 0; !(t->needs & NEED_LINES) && id < t->profiles.count; id++)
        if (t->profiles.items[id].tree)
            t->profiles.items[id].tree->ticks.count = 0;
    return true;
}
