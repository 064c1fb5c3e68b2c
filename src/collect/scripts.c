/* Finds the first script of each thread, to name a worker whose own URL says nothing.
 *
 * Every query looks, so that all name a thread alike. Each block stops at its first find on a
 * thread, and the earliest in the file is the same wherever the blocks start. */
#include "collect/collector.h"
#include "trace/file_lanes.h"

void collect_script(collector *c, const event *e, uint32_t thread)
{
    const uint32_t place = id_map_get(&c->tally_places, thread);
    thread_tally *tally = place == NO_ID ? NULL : &c->result->threads.items[place];
    if (!tally || tally->has_script)
        return;
    json_lookup *args = &c->args;
    const json_node data =
        json_get(args, json_lookup_parse(args, event_text(e, FIELD_ARGS)), "data");
    const str url = json_str_at(args, data, "url");
    const bool is_request = json_has(args, data, "requestId");
    if (!url_names_script(url) || url.len > NAME_MAX_BYTES ||
        (is_request && !str_is(json_str_at(args, data, "resourceType"), "Script")))
        return;
    tally->has_script = true;
    collect(c, LANE_NAMES, name_event_pack(&(name_event){e->offset, thread, NAMES_SCRIPT, url}));
}
