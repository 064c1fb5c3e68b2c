/* Handles the events that say why a style or a layout became stale. */
#include "collect/slice_args.h"
#include "trace/page_lanes.h"
#include "json/string.h"

static uint32_t top_of_stack(collector *c, const event *e)
{
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    return json_walk_into(&w, "data") && json_walk_into(&w, "stackTrace") && json_walk_item(&w)
               ? collect_frame(c, json_walk_enter(&w), FRAME_OF_INVALIDATION)
               : NO_ID;
}

/* These events are many, and a walk costs far less than tokens for their stacks. */
static str reason_of(collector *c, const event *e)
{
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    for (bool has_data = json_walk_into(&w, "data"); has_data && json_walk_member(&w);
         json_walk_value(&w))
        if (json_walk_key_is(&w, "reason") && *w.at == '"')
            return json_text(json_walk_value(&w), &c->scratch);
    return json_str_at(&c->args, collect_args(c, e), "data.reason");
}

void collect_invalidation(collector *c, const event *e, uint32_t thread, event_role role)
{
    const uint32_t frame = top_of_stack(c, e);
    const str reason = reason_of(c, e);
    const invalidation found = {e->ts,
                                e->offset,
                                thread,
                                collect_known_label(c, e),
                                frame,
                                role == EVENT_LAYOUT_INVALIDATION,
                                name_within_limit(c, reason, e->offset)};
    collect(c, LANE_INVALIDATIONS, invalidation_pack(&found));
}
