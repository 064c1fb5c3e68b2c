/* Handles performance.mark, console.timeStamp and Bazel's phase markers. */
#include "collect/tracks.h"
#include "trace/span_lanes.h"

static time_stamp_end read_stamp_end(collector *c, const event *e, json_node at)
{
    json_lookup *args = &c->args;
    if (json_type_of(args, at) == JSON_IS_STRING)
        return (time_stamp_end){UNKNOWN, name_within_limit(c, json_str(args, at), e->offset)};
    const int64_t time = json_type_of(args, at) == JSON_IS_NUMBER ? json_scaled(args, at, 3) : 0;
    return (time_stamp_end){time ? time : UNKNOWN};
}

/* With a start, console.timeStamp records a span. Its ends may name any earlier stamp. */
static void collect_time_stamp(collector *c, const event *e, uint32_t thread)
{
    json_lookup *args = &c->args;
    const json_node data = json_get(args, collect_args(c, e), "data");
    const str name = json_str_at(args, data, json_has(args, data, "name") ? "name" : "message");
    const time_stamp stamp = {{e->ts, e->offset, thread, collect_label(c, name, e)},
                              read_stamp_end(c, e, json_get(args, data, "start")),
                              read_stamp_end(c, e, json_get(args, data, "end")),
                              json_str_at(args, data, "track").len > 0};
    if (stamp.has_track && time_stamp_is_span(&stamp) && (c->needs & NEED_TRACKS))
        collect_track_of_stamp(c, e, data);
    if (!time_stamp_is_span(&stamp))
        collect(c, LANE_MARKS, mark_pack(&stamp.call));
    collect(c, LANE_TIME_STAMPS, time_stamp_pack(&stamp, &c->packed));
}

bool is_mark_category(str categories)
{
    return may_be_timing(categories) &&
           (is_user_timing(categories) || str_is(categories, "build phase marker"));
}

void collect_mark(collector *c, const event *e, uint32_t thread, event_role role)
{
    const str categories = event_text(e, FIELD_CAT);
    if (!is_mark_category(categories)) {
        if (role == EVENT_TIME_STAMP)
            collect_time_stamp(c, e, thread);
        return;
    }
    /* The browser's own milestones share the category. */
    if (role == EVENT_NAVIGATION || role == EVENT_MILESTONE ||
        json_has(&c->args, collect_args(c, e), "frame"))
        return;
    const mark made = {e->ts, e->offset, thread, collect_label(c, event_text(e, FIELD_NAME), e)};
    collect(c, LANE_MARKS, mark_pack(&made));
}
