/* Handles the events that say something and take no time: the names of threads, and what happened
 * to the page. */
#include "collect/collector.h"
#include "trace/file_lanes.h"
#include "trace/page_lanes.h"
#include "json/number.h"

void collect_name(collector *c, const event *e)
{
    const str kind = event_text(e, FIELD_NAME);
    if (str_is(kind, "thread_name") || str_is(kind, "process_name")) {
        const str name = json_str_at(&c->args, collect_args(c, e), "name");
        const name_event named = {e->offset, collect_thread(c, e),
                                  str_is(kind, "process_name") ? NAMES_PROCESS : NAMES_THREAD,
                                  name_within_limit(c, name, e->offset)};
        collect(c, LANE_NAMES, name_event_pack(&named));
        if (named.kind == NAMES_THREAD)
            outlines_note_name(&c->trace->outlines, named.thread, name);
    } else if (str_is(kind, "TracingStartedInBrowser") && e->ts != UNKNOWN && e->ts != 0) {
        /* tsc writes this one as metadata. */
        collect_page_event(c, e, collect_thread(c, e), EVENT_STARTED_IN_BROWSER);
    } else if (role_of(classes_of_name(&c->known, kind)) == EVENT_SCRIPT) {
        /* So does a cut with the scripts from outside its range. */
        collect_page_event(c, e, collect_thread(c, e), EVENT_SCRIPT);
    }
}

static void collect_shift(collector *c, const event *e, uint32_t thread)
{
    json_lookup *args = &c->args;
    const json_node data = json_get(args, collect_args(c, e), "data");
    const char *field =
        json_has(args, data, "weighted_score_delta") ? "weighted_score_delta" : "score";
    double score;
    if (json_true_at(args, data, "had_recent_input") ||
        !json_double(json_str_at(args, data, field), &score))
        return;
    const layout_shift shift = {e->ts, e->offset, thread, collect_known_label(c, e),
                                .score = score};
    collect(c, LANE_SHIFTS, layout_shift_pack(&shift));
}

static void collect_dropped_frame(collector *c, const event *e, uint32_t thread)
{
    const json_node root = collect_args(c, e);
    const int64_t sequence = json_int_at(&c->args, root, "frameSeqId");
    /* Before frames had numbers, each event was one frame. */
    const dropped_frame dropped = {sequence == UNKNOWN ? ~e->offset : (uint64_t)sequence,
                                   e->ts,
                                   json_int_at(&c->args, root, "layerTreeId"),
                                   e->offset,
                                   thread,
                                   collect_known_label(c, e),
                                   json_true_at(&c->args, root, "hasPartialUpdate")};
    collect(c, LANE_DROPPED_FRAMES, dropped_frame_pack(&dropped));
}

static void collect_image_paint(collector *c, const event *e, uint32_t thread)
{
    json_lookup *args = &c->args;
    const json_node data = json_get(args, collect_args(c, e), "data");
    const image_paint image = {e->ts, json_int_at(args, data, "DOMNodeId"), e->offset, thread,
                               str_first(json_str_at(args, data, "imageUrl"), NAME_MAX_BYTES)};
    if (image.node != UNKNOWN && image.url.len)
        collect(c, LANE_IMAGE_PAINTS, image_paint_pack(&image));
}

static void collect_image_node(collector *c, const event *e, bool is_unsized)
{
    json_lookup *args = &c->args;
    const json_node data = json_get(args, collect_args(c, e), "data");
    const dict_key node = {event_pid(e), json_str_at(args, data, "nodeId")};
    const str url = json_str_at(args, data, "url");
    const image_node found = {hash_key(c->trace->hash_seed, node), is_unsized,
                              trace_hash_of_image(c->trace, url), e->offset};
    if (node.b.len && (is_unsized || url.len))
        collect(c, LANE_IMAGE_NODES, image_node_pack(&found));
}

static void keep_for_resolving(collector *c, const event *e, uint32_t thread, event_role role)
{
    const uint32_t label = c->needs & NEED_PAGE_METRICS ? collect_known_label(c, e) : NAMELESS;
    const page_event kept = {e->ts, e->offset, thread, role, event_text(e, FIELD_ARGS), label};
    collect(c, LANE_PAGE_EVENTS, page_event_pack(&kept));
}

need_set needs_of_role(event_role role)
{
    switch (role) {
    case EVENT_STYLE_INVALIDATION:
    case EVENT_LAYOUT_INVALIDATION:
        return NEED_INVALIDATIONS;
    case EVENT_STYLE_CHANGE:
        return NEED_INVALIDATIONS | NEED_STYLE_CHANGES;
    case EVENT_STYLE_REACHED:
        return NEED_STYLE_CHANGES;
    case EVENT_SELECTOR_STATS:
        return NEED_SELECTOR_TIMES;
    case EVENT_MADE_STALE:
    case EVENT_UNSIZED_IMAGE:
    case EVENT_IMAGE_PAINTED:
        return NEED_SHIFT_CAUSES;
    case EVENT_SCRIPT:
        return NEED_SCRIPTS;
    default:
        return 0;
    }
}

void collect_page_event(collector *c, const event *e, uint32_t thread, event_role role)
{
    const bool wants_metrics = c->needs & NEED_PAGE_METRICS;
    c->result->extent.roles |= UINT64_C(1) << role;
    if (role == EVENT_REQUEST_SENT)
        collect_script(c, e, thread);
    switch (role) {
    case EVENT_FIRST_PIXELS:
    case EVENT_FIRST_PAINT:
    case EVENT_LARGEST_PAINT:
    case EVENT_SOFT_LARGEST_PAINT:
    case EVENT_LAYER_TREE:
        if (wants_metrics)
            keep_for_resolving(c, e, thread, role);
        break;
    case EVENT_LARGEST_IMAGE:
        if (c->needs & NEED_LOAD_PHASES)
            collect_image_paint(c, e, thread);
        break;
    case EVENT_STYLE_INVALIDATION:
    case EVENT_LAYOUT_INVALIDATION:
    case EVENT_STYLE_CHANGE:
        if (c->needs & needs_of_role(role))
            collect_invalidation(c, e, thread, role);
        break;
    case EVENT_STYLE_REACHED:
        if (c->needs & needs_of_role(role))
            collect_reached_element(c, e, thread);
        break;
    case EVENT_SELECTOR_STATS:
        if (c->needs & needs_of_role(role))
            collect_selector_times(c, e, thread);
        break;
    case EVENT_MADE_STALE:
        if (c->needs & needs_of_role(role))
            collect_stale_mark(c, e, thread);
        break;
    case EVENT_UNSIZED_IMAGE:
    case EVENT_IMAGE_PAINTED:
        if (c->needs & needs_of_role(role))
            collect_image_node(c, e, role == EVENT_UNSIZED_IMAGE);
        break;
    case EVENT_REQUEST_PLANNED:
    case EVENT_BLOCKING_CHANGED:
    case EVENT_PRIORITY_CHANGED:
    case EVENT_REQUEST_SENT:
    case EVENT_RESPONSE:
    case EVENT_REQUEST_FINISHED:
        if (c->needs & NEED_REQUESTS)
            collect_request_part(c, e, thread, role);
        break;
    case EVENT_LAYOUT_SHIFT:
        if (wants_metrics)
            collect_shift(c, e, thread);
        break;
    case EVENT_DROPPED_FRAME:
        if (wants_metrics)
            collect_dropped_frame(c, e, thread);
        break;
    case EVENT_COUNTERS:
        if (c->needs & (NEED_COUNTERS | NEED_PAGE_COUNTERS))
            collect_page_counters(c, e, thread);
        break;
    case EVENT_SCRIPT:
        if (c->needs & NEED_SCRIPTS)
            collect_script_entry(c, e, thread);
        break;
    case EVENT_WHOLE_PROFILE:
        collect_whole_profile(c, e, thread);
        break;
    default:
        if (role_identifies_page(role) || role == EVENT_COMPILED_MODULE || role == EVENT_PROJECT)
            keep_for_resolving(c, e, thread, role);
    }
}
