/* Joins each hard or soft navigation of the main frame with its paints. */
#include "resolve/steps.h"
#include "trace/page_lanes.h"

static bool starts_load(const load_part *part)
{
    return part->role == EVENT_NAVIGATION || part->role == EVENT_SOFT_NAVIGATION;
}

/* Takes the paints that follow a navigation, and returns the first part that is none of them. */
static const record *take_paints(spool_cursor *parts, uint64_t key, page_load *load,
                                 buffer *element)
{
    int64_t best_candidate = 0;
    const record *r;
    while ((r = spool_cursor_next(parts))) {
        const load_part part = load_part_unpack(r);
        if (part.key != key || starts_load(&part))
            break;
        if (part.role == EVENT_FIRST_PIXELS && load->first_pixels.time == UNKNOWN) {
            load->first_pixels = (paint){part.time, part.offset};
        } else if (part.role == EVENT_FIRST_PAINT && load->first_paint.time == UNKNOWN) {
            load->first_paint = (paint){part.time, part.offset};
        } else if (part.role == EVENT_LARGEST_PAINT && part.detail >= best_candidate) {
            load->largest_paint = (paint){part.time, part.offset};
            load->largest_node = part.node;
            buffer_set(element, part.text);
            load->element = buffer_str(element);
            best_candidate = part.detail;
        }
    }
    return r;
}

bool resolve_loads(trace *t)
{
    spool_cursor parts = open_lane_to_resolve(t, LANE_LOAD_PARTS, "merge buffers");
    buffer url = {.pool = parts.pool}, element = url, scratch = url;
    for (const record *r = spool_cursor_next(&parts); r;) {
        const load_part first = load_part_unpack(r);
        buffer_set(&url, first.text);
        page_load load = {.start = first.time,
                          .offset = first.offset,
                          .thread = first.thread,
                          .process = t->threads.items[first.thread].process,
                          .kind = first.role == EVENT_SOFT_NAVIGATION ? LOAD_SOFT : LOAD_HARD,
                          .key = first.key,
                          .first_pixels.time = UNKNOWN,
                          .first_paint.time = UNKNOWN,
                          .largest_paint.time = UNKNOWN,
                          .largest_node = UNKNOWN,
                          .label = (uint32_t)first.detail,
                          .url = buffer_str(&url)};
        r = take_paints(&parts, first.key, &load, &element);
        if (starts_load(&first))
            add_to_lane(t, LANE_LOADS, page_load_pack(&load, &scratch));
    }
    pool_destroy(parts.pool);
    return !job_failed(t->job);
}
