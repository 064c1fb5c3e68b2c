#include "resolve/navigations.h"

#include "resolve/steps.h"
#include "trace/page_lanes.h"

static bool is_needed(const navigation_finder *f)
{
    return f->trace->needs & NEED_PAGE_METRICS;
}

navigation_finder navigations_begin(trace *t, pool *p, json_lookup *args)
{
    return (navigation_finder){t, args, false, {UNKNOWN}, {.pool = p}, {.pool = p}};
}

static void settle_restore(navigation_finder *f)
{
    f->restore.url = buffer_str(&f->restored_url);
    if (f->restore.start != UNKNOWN && is_needed(f))
        add_to_lane(f->trace, LANE_LOADS, page_load_pack(&f->restore, &f->packed));
    f->restore.start = UNKNOWN;
}

void navigations_end(navigation_finder *f)
{
    settle_restore(f);
}

/* A page can still paint after the next navigation has started, so the parts go by their id. */
static uint64_t hard_key(navigation_finder *f, json_node root)
{
    return trace_hash(f->trace, json_str_at(f->args, root, "data.navigationId"));
}

/* The number of a soft navigation means something only in its process. */
static uint64_t soft_key(navigation_finder *f, const page_event *e, json_node object)
{
    const dict_key id = {json_str_at(f->args, object, "performanceTimelineNavigationId"),
                         trace_pid(f->trace, e->thread), 1};
    return hash_key(f->trace->job->resources->hash_seed, id);
}

static void add_part(navigation_finder *f, load_part part)
{
    if (is_needed(f))
        add_to_lane(f->trace, LANE_LOAD_PARTS, load_part_pack(&part));
}

static void add_start(navigation_finder *f, const page_event *e, uint64_t key, str url)
{
    add_part(f, (load_part){key, e->time, e->label, UNKNOWN, e->offset, e->thread, e->role, url});
    /* It also ends a window of layout shifts. */
    if (is_needed(f))
        add_to_lane(f->trace, LANE_SHIFTS,
                    layout_shift_pack(&(layout_shift){e->time, e->offset, .is_navigation = true}));
}

void navigations_add_hard(navigation_finder *f, const page_event *e, json_node root, str url)
{
    settle_restore(f);
    f->awaits_commit = true;
    add_start(f, e, hard_key(f, root), url);
}

/* The event is written once the page has painted, and carries the time of that paint. */
void navigations_add_soft(navigation_finder *f, const page_event *e, json_node root)
{
    const json_node context = json_get(f->args, root, "context");
    const uint64_t key = soft_key(f, e, context);
    add_start(f, e, key, json_str_at(f->args, context, "URL"));
    const int64_t painted =
        json_scaled(f->args, json_get(f->args, context, "firstContentfulPaint"), 3);
    if (painted > 0 && painted >= e->time && painted < TIME_LIMIT)
        add_part(f, (load_part){key, painted, 0, UNKNOWN, PAINT_WITHOUT_EVENT, e->thread,
                                EVENT_FIRST_PAINT, STR("")});
}

void navigations_add_paint(navigation_finder *f, const page_event *e, json_node root)
{
    const json_node data = json_get(f->args, root, "data");
    const bool is_soft = e->role == EVENT_SOFT_LARGEST_PAINT;
    add_part(f, (load_part){is_soft ? soft_key(f, e, data) : hard_key(f, root), e->time,
                            max64(0, json_int_at(f->args, data, "candidateIndex")),
                            json_int_at(f->args, data, "nodeId"), e->offset, e->thread,
                            is_soft ? EVENT_LARGEST_PAINT : e->role,
                            json_str_at(f->args, data, "nodeName")});
}

void navigations_note_commit(navigation_finder *f, const page_event *e, str pid, str url)
{
    settle_restore(f);
    const uint32_t process = dict_find(&f->trace->process_ids, (dict_key){.a = pid});
    if (!f->awaits_commit && process != NO_ID && buffer_set(&f->restored_url, url))
        f->restore = (page_load){.start = e->time,
                                 .offset = e->offset,
                                 .thread = e->thread,
                                 .process = process,
                                 .kind = LOAD_RESTORE,
                                 .first_pixels.time = UNKNOWN,
                                 .first_paint.time = UNKNOWN,
                                 .largest_paint.time = UNKNOWN,
                                 .largest_node = UNKNOWN,
                                 .label = e->label};
    f->awaits_commit = false;
}

void navigations_note_new_document(navigation_finder *f)
{
    f->restore.start = UNKNOWN;
}
