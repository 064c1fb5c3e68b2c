/* Handles the events of a network request, each of which says a part of what is known of it. */
#include "collect/collector.h"
#include "trace/request_lanes.h"

static request_blocking read_blocking(json_lookup *args, json_node data)
{
    const str word = json_str_at(args, data, "renderBlocking");
    return word.len == 0                             ? BLOCKING_UNRECORDED
           : str_is(word, "blocking")                ? BLOCKS_RENDERING
           : str_is(word, "in_body_parser_blocking") ? BLOCKS_PARSER
                                                     : BLOCKS_NOTHING;
}

static request_priority read_priority(json_lookup *args, json_node data)
{
    const str word = json_str_at(args, data, "priority");
    return str_is(word, "VeryHigh") ? PRIORITY_VERY_HIGH
           : str_is(word, "High")   ? PRIORITY_HIGH
                                    : PRIORITY_LOWER;
}

/* Chrome gives these in seconds, and 0 for what did not happen. */
static int64_t read_moment(json_lookup *args, json_node object, const char *key)
{
    const int64_t time = json_scaled(args, json_get(args, object, key), 9);
    return time > 0 && time < TIME_LIMIT ? time : UNKNOWN;
}

/* The steps of a `timing` are milliseconds after its requestTime, and -1 for one not taken. */
static int64_t read_step(json_lookup *args, json_node timing, const char *key)
{
    const int64_t origin = read_moment(args, timing, "requestTime"),
                  after = json_scaled(args, json_get(args, timing, key), 6);
    return origin == UNKNOWN || after < 0 || after >= TIME_LIMIT - origin ? UNKNOWN
                                                                          : origin + after;
}

static str read_url(collector *c, json_node data, const char *path, uint64_t offset)
{
    const str url = json_str_at(&c->args, data, path);
    return name_within_limit(c, str_starts(url, "data:") ? STR("data:") : url, offset);
}

static void read_send(collector *c, json_node data, request_part *part)
{
    json_lookup *args = &c->args;
    const char *asker =
        json_str_at(args, data, "initiator.url").len ? "initiator.url" : "stackTrace.0.url";
    part->texts = (request_texts){
        str_first(json_str_at(args, data, "resourceType"), NAME_MAX_BYTES),
        read_url(c, data, asker, part->offset), read_url(c, data, "url", part->offset)};
    part->facts.frame = trace_hash(c->trace, json_str_at(args, data, "frame"));
    part->facts.first_url = trace_hash(c->trace, part->texts.url);
    part->facts.blocking = read_blocking(args, data);
    part->amount = read_priority(args, data);
}

static void read_response(json_lookup *args, json_node data, request_part *part)
{
    const json_node timing = json_get(args, data, "timing");
    const bool has_start = json_has(args, timing, "receiveHeadersStart");
    part->amount = json_int_at(args, data, "statusCode");
    part->facts.sent_to_server = read_step(args, timing, "sendEnd");
    part->facts.first_byte =
        read_step(args, timing, has_start ? "receiveHeadersStart" : "receiveHeadersEnd");
}

void collect_request_part(collector *c, const event *e, uint32_t thread, event_role role)
{
    json_lookup *args = &c->args;
    const json_node data = json_get(args, collect_args(c, e), "data");
    if (!json_has(args, data, "requestId"))
        return;
    request_part part = {.key = trace_hash(c->trace, json_str_at(args, data, "requestId")),
                         .time = e->ts,
                         .amount = UNKNOWN,
                         .offset = e->offset,
                         .thread = thread,
                         .label = collect_known_label(c, e),
                         .role = role,
                         .texts = NO_REQUEST_TEXTS,
                         .facts = NO_REQUEST_FACTS};
    if (role == EVENT_REQUEST_SENT) {
        read_send(c, data, &part);
    } else if (role == EVENT_BLOCKING_CHANGED) {
        part.facts.blocking = read_blocking(args, data);
    } else if (role == EVENT_PRIORITY_CHANGED) {
        part.amount = read_priority(args, data);
    } else if (role == EVENT_RESPONSE) {
        read_response(args, data, &part);
    } else if (role == EVENT_REQUEST_FINISHED) {
        part.amount = json_int_at(args, data, "encodedDataLength");
        part.facts.network_end = read_moment(args, data, "finishTime");
    }
    collect(c, LANE_REQUEST_PARTS, request_part_pack(&part, &c->packed));
}
