/* Handles the events that say why a style or a layout became stale. */
#include "collect/slice_args.h"

static uint32_t top_of_stack(collector *c, const event *e)
{
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    return json_walk_into(&w, "data") && json_walk_into(&w, "stackTrace") && json_walk_item(&w)
               ? collect_frame(c, json_walk_enter(&w), FRAME_OF_INVALIDATION)
               : NO_ID;
}

void collect_invalidation(collector *c, const event *e, uint32_t thread, event_role role)
{
    const uint32_t frame = top_of_stack(c, e);
    const str reason = json_str_at(&c->args, collect_args(c, e), "data.reason");
    const invalidation found = {e->ts,
                                e->offset,
                                thread,
                                collect_known_label(c, e),
                                frame,
                                role == EVENT_LAYOUT_INVALIDATION,
                                name_within_limit(c, reason, e->offset)};
    collect(c, LANE_INVALIDATIONS, invalidation_pack(&found));
}
