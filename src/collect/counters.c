/* Handles C events, and Chrome's UpdateCounters. */
#include "collect/collector.h"
#include "trace/counter_lanes.h"

static void keep(collector *c, const event *e, counter_event kept)
{
    if (e->args_dropped)
        collect_args(c, e); /* counts the loss */
    kept.time = e->ts;
    kept.offset = e->offset;
    kept.label = collect_label(c, event_text(e, FIELD_NAME), e);
    kept.args = event_text(e, FIELD_ARGS);
    collect(c, LANE_COUNTERS, counter_event_pack(&kept, &c->packed));
}

void collect_counter(collector *c, const event *e, uint32_t thread)
{
    bool is_local;
    const str id = name_within_limit(c, event_id(e, &is_local), e->offset);
    keep(c, e, (counter_event){.thread = thread, .id = id});
}

void collect_page_counters(collector *c, const event *e, uint32_t thread)
{
    keep(c, e, (counter_event){.thread = thread, .is_of_page = true});
}
