/* Handles async events. Their halves are only stored here; resolve/spans.c pairs them. */
#include "collect/tracks.h"
#include "names/route.h"
#include "trace/span_lanes.h"

static span_kind kind_of(str categories)
{
    if (!may_be_timing(categories))
        return SPAN_ASYNC;
    if (is_user_timing(categories))
        return SPAN_MEASURE;
    return has_category(categories, "blink.console") || has_category(categories, "node.console")
               ? SPAN_TIMER
               : SPAN_ASYNC;
}

/* What the halves of a span share, apart from the name, which an end may lack. */
static uint64_t pairing_key(const collector *c, const event *e, span_kind kind)
{
    const uint64_t seed = c->trace->job->resources->hash_seed;
    const str categories = event_text(e, FIELD_CAT);
    bool local;
    const str id = event_id(e, &local);
    uint64_t key = e->phase == 'S' || e->phase == 'F'
                       ? hash_key(seed, (dict_key){event_text(e, FIELD_NAME), id, 1})
                       : hash_key(seed, (dict_key){categories, id, 0});
    if (event_text(e, FIELD_SCOPE).len && e->phase != 'S' && e->phase != 'F')
        key = hash_key(seed, (dict_key){.a = event_text(e, FIELD_SCOPE), .tag = key});
    /* Every thread of Node gives all of its timers the id 0. */
    if (kind == SPAN_TIMER && has_category(categories, "node.console"))
        return hash_key(seed, (dict_key){event_pid(e), event_tid(e), key});
    return local ? hash_key(seed, (dict_key){.a = event_pid(e), .tag = key}) : key;
}

/* False for an EventTiming that is no interaction. Its args count milliseconds on the page's own
 * clock, on which the event starts at `timeStamp`. */
static bool read_interaction(collector *c, const event *e, interaction_timing *timing)
{
    json_lookup *args = &c->args;
    if (str_find(event_text(e, FIELD_ARGS), "\"interactionId\":0,"))
        return false;
    const json_node data = json_get(args, collect_args(c, e), "data");
    const int64_t interaction = json_int_at(args, data, "interactionId");
    const int64_t stamp = json_scaled(args, json_get(args, data, "timeStamp"), 6);
    const int64_t start = json_scaled(args, json_get(args, data, "processingStart"), 6);
    const int64_t end = json_scaled(args, json_get(args, data, "processingEnd"), 6);
    if (interaction == UNKNOWN || interaction == 0 ||
        json_scaled(args, json_get(args, data, "duration"), 6) < MS)
        return false;
    const bool has_phases = stamp != UNKNOWN && start != UNKNOWN && end != UNKNOWN;
    *timing =
        (interaction_timing){has_phases ? time_clamp(e->ts + time_clamp(start - stamp)) : UNKNOWN,
                             has_phases ? time_clamp(e->ts + time_clamp(end - stamp)) : UNKNOWN,
                             collect_text(c, json_str_at(args, data, "type"))};
    return true;
}

/* Whether the trace is clang's is not known yet, so these wait in a lane of their own. */
static void collect_include_half(collector *c, const event *e, uint32_t thread)
{
    const include_half half = {e->ts,
                               e->offset,
                               e->phase == 'e',
                               thread,
                               collect_known_label(c, e),
                               c->needs & NEED_ARG ? collect_arg(c, e) : NO_TEXT};
    collect(c, LANE_INCLUDE_HALVES, include_half_pack(&half));
}

ALWAYS_INLINE void add_half(collector *c, const event *e, async_half *half, uint32_t lane)
{
    half->begun.has_args = c->needs & NEED_ARG;
    if (half->begun.has_args)
        half->begun.args = collect_arg(c, e);
    collect(c, lane, async_half_pack(half, &c->packed));
}

/* webpack's B and E events are measures. Whether the trace is webpack's is not known yet. */
void collect_half_with_id(collector *c, const event *e, uint32_t thread)
{
    if (!(c->needs & NEED_TIMINGS) && !trace_has_all_spans(c->trace))
        return;
    const dict_key key = {event_pid(e), event_text(e, FIELD_ID), 0};
    async_half half = {
        hash_key(c->trace->hash_seed, key),
        .flags = e->phase == 'E' ? HALF_IS_END : 0,
        {.start = e->ts, .offset = e->offset, .thread = thread, .kind = SPAN_MEASURE}};
    if (e->phase == 'B')
        half.begun.label = collect_label(c, event_text(e, FIELD_NAME), e);
    add_half(c, e, &half, LANE_HALVES_WITH_IDS);
}

/* Its time is exact, and an end has a label too, since it pairs as the end of a slice does. */
static void place_on_track(collector *c, const event *e, async_half *half, bool is_needed)
{
    half->key = e->track;
    half->flags |=
        HALF_IS_ON_TRACK | (e->rounding ? HALF_IS_IN_MICROS : 0) | (is_needed ? HALF_IS_NEEDED : 0);
    half->begun.start += e->rounding ? e->rounding - 1 : 0;
    half->extras = extras_of_half(c, e, e->phase == 'e');
}

/* Node gives the URL with the end. Its ids are addresses, which each thread has of its own. */
static void collect_served_request(collector *c, const event *e, uint32_t thread)
{
    const bool is_end = e->phase == 'e';
    if (!is_end && (c->needs & NEED_LOOP_TURNS))
        collect(c, LANE_TASK_EDGES, task_edge_pack((task_edge){thread, e->ts}));
    if (!(c->needs & NEED_ROUTES))
        return;
    bool local;
    const dict_key key = {event_pid(e), event_id(e, &local), trace_hash(c->trace, event_tid(e))};
    async_half half = {hash_key(c->trace->hash_seed, key),
                       .flags = is_end ? HALF_IS_END : 0,
                       {.start = e->ts, .offset = e->offset, .thread = thread, .kind = SPAN_ROUTE}};
    const str url = has_args(e) ? json_str_at(&c->args, collect_args(c, e), "data.url") : STR("");
    c->route.len = 0;
    if (url.len && route_add(&c->route, url))
        half.begun.label = collect_label(c, buffer_str(&c->route), e);
    add_half(c, e, &half, LANE_ROUTE_HALVES);
}

void collect_loop_turn(void *target, const event *e)
{
    collector *c = target;
    if (c->needs & NEED_LOOP_TURNS)
        collect(c, LANE_TASK_EDGES, task_edge_pack((task_edge){collect_thread(c, e), e->ts, true}));
}

/* React starts the names of its components so, to keep them apart from the page's own measures. */
static str without_invisible_mark(str name)
{
    return str_starts(name, "\xe2\x80\x8b") ? str_from(name, 3) : name;
}

/* A measure of no length is written as one event. */
void collect_async_instant(collector *c, const event *e, uint32_t thread)
{
    if (kind_of(event_text(e, FIELD_CAT)) != SPAN_MEASURE ||
        !((c->needs & NEED_TIMINGS) || trace_has_all_spans(c->trace)))
        return;
    if (c->needs & NEED_TRACKS)
        collect_track_of_span(c, e, true);
    async_half half = {
        hash_key(c->trace->hash_seed, (dict_key){.tag = e->offset}),
        .begun = {.start = e->ts, .offset = e->offset, .thread = thread, .kind = SPAN_MEASURE}};
    half.begun.label = collect_label(c, without_invisible_mark(event_text(e, FIELD_NAME)), e);
    add_half(c, e, &half, LANE_ASYNC_HALVES);
    half.flags = HALF_IS_END;
    add_half(c, e, &half, LANE_ASYNC_HALVES);
}

void collect_async_half(collector *c, const event *e, uint32_t thread)
{
    str name = event_text(e, FIELD_NAME);
    const str categories = event_text(e, FIELD_CAT);
    const bool is_on_track = e->is_binary_half, is_end = e->phase == 'e' || e->phase == 'F';
    if (UNLIKELY(is_include(name, categories)) && (e->phase == 'b' || e->phase == 'e') &&
        (c->needs & (NEED_SLICES | NEED_ASYNC | NEED_SPARE_SPANS)))
        collect_include_half(c, e, thread);
    if (UNLIKELY(str_is(name, SERVED_REQUEST)) && (e->phase == 'b' || e->phase == 'e'))
        collect_served_request(c, e, thread);
    if (!is_on_track &&
        !(c->needs & (NEED_ASYNC | NEED_SPARE_SPANS | NEED_TIMINGS | NEED_INTERACTIONS)))
        return;
    const span_kind kind = kind_of(categories);
    const bool is_input =
        (c->needs & NEED_INTERACTIONS) && kind == SPAN_ASYNC && str_is(name, "EventTiming");
    const bool is_needed =
        (c->needs & NEED_ASYNC) || is_input || (kind != SPAN_ASYNC && (c->needs & NEED_TIMINGS));
    if (!is_needed && !is_on_track && !trace_has_all_spans(c->trace))
        return;

    if (kind == SPAN_MEASURE)
        name = without_invisible_mark(name);
    if (!is_end && (c->needs & NEED_TRACKS) && (kind == SPAN_MEASURE || event_has(e, FIELD_SCOPE)))
        collect_track_of_span(c, e, kind == SPAN_MEASURE);
    async_half half = {.flags = is_end ? HALF_IS_END : 0,
                       {.start = e->ts, .offset = e->offset, .kind = kind}};
    if (is_on_track) {
        place_on_track(c, e, &half, is_needed);
    } else {
        half.key = pairing_key(c, e, kind);
        half.name_hash = is_end && name.len == 0 ? 0 : trace_hash_of_span_name(c->trace, name);
    }
    if (kind == SPAN_TIMER && str_starts(name, TIMER_PREFIX)) {
        name = str_from(name, strlen(TIMER_PREFIX));
        half.flags |= HALF_LOST_PREFIX;
    }
    if (!is_end || (is_on_track && (name.len | categories.len)))
        half.begun.label = collect_label(c, name, e);
    if (!is_end) {
        half.begun.thread = thread;
        half.begun.is_interaction = is_input && read_interaction(c, e, &half.begun.timing);
    }
    add_half(c, e, &half, is_needed || is_on_track ? LANE_ASYNC_HALVES : LANE_SPARE_HALVES);
}
