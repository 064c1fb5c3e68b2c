/* What events say of scripts: which a thread ran first, and the scripts that V8 records. */
#include "trace/scripts.h"
#include "collect/collector.h"
#include "trace/file_lanes.h"
#include "json/number.h"
#include "json/string.h"
#include "json/walk.h"

/* The first script of a thread names a worker whose own URL says nothing.
 *
 * Every query looks, so that all name a thread alike. Each block stops at its first find on a
 * thread, and the earliest in the file is the same wherever the blocks start. */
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

/* The members of an event's args.data, as they are written. */
typedef struct {
    str isolate, id, map_url, text;
    int64_t part, part_count;
    bool has_text;
} script_data;

/* Appends the members other than the two long ones to `facts`. */
static script_data read_script_data(const event *e, buffer *facts)
{
    script_data data = {STR(""), STR(""), STR(""), STR(""), .part_count = 1};
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    facts->len = 0;
    for (const bool has_data = json_walk_into(&w, "data"); has_data && json_walk_member(&w);) {
        const bool is_string = *w.at == '"';
        const str value = json_walk_value(&w);
        if (json_walk_key_is(&w, "sourceText")) {
            data.has_text = is_string;
            data.text = is_string ? value : STR("");
        } else if (json_walk_key_is(&w, "sourceMapUrl")) {
            data.map_url = is_string ? value : STR("");
        } else if (w.at) {
            buffer_add_char(facts, facts->len ? ',' : '{');
            buffer_add_str(facts, str_between(w.key.ptr - 1, w.at));
        }
        if (json_walk_key_is(&w, "isolate"))
            data.isolate = value;
        else if (json_walk_key_is(&w, "scriptId"))
            data.id = value;
        else if (json_walk_key_is(&w, "splitIndex"))
            data.part = json_integer(value);
        else if (json_walk_key_is(&w, "splitCount"))
            data.part_count = json_integer(value);
    }
    buffer_add_char(facts, '}');
    return data;
}

void collect_script_entry(collector *c, const event *e, uint32_t thread)
{
    if (e->args_dropped)
        warning_add(&c->result->warnings, WARN_ARGS_TOO_LARGE, e->offset);
    const script_data data = read_script_data(e, &c->scratch);
    if (data.id.len == 0 || data.part < 0 || data.part >= data.part_count ||
        data.part_count > MOST_SCRIPT_PARTS)
        return;
    script_header header = {.script = hash_key(0, (dict_key){data.isolate, data.id}),
                            .offset = e->offset,
                            .time = e->ts == UNKNOWN ? 0 : e->ts,
                            .thread = thread,
                            .part = (uint32_t)data.part,
                            .part_count = data.has_text ? (uint32_t)data.part_count : 0,
                            .facts_bytes = (uint32_t)c->scratch.len};
    buffer *out = &c->result->scripts;
    char *const start =
        buffer_room(out, sizeof header + header.facts_bytes + data.map_url.len + data.text.len);
    if (!start || job_failed(pool_job(c->pool)))
        return;
    char *const map_url = start + sizeof header + header.facts_bytes;
    header.map_url_bytes = (uint32_t)json_decode(data.map_url, map_url);
    header.text_bytes = (uint32_t)json_decode(data.text, map_url + header.map_url_bytes);
    memcpy(start, &header, sizeof header);
    memcpy(start + sizeof header, c->scratch.bytes, header.facts_bytes);
    out->len += sizeof header + header.facts_bytes + header.map_url_bytes + header.text_bytes;
}
