#include "collect/tracks.h"

#include "trace/track_lanes.h"

static void claim_for_page(collector *c, const event *e, int64_t logged, track_name named)
{
    const uint64_t seed = c->trace->hash_seed,
                   writer = hash_key(seed, (dict_key){event_pid(e), event_tid(e)});
    named = (track_name){name_within_limit(c, named.group, e->offset),
                         name_within_limit(c, named.name, e->offset)};
    const track_claim claim = {e->offset,
                               hash_key(seed, (dict_key){named.group, named.name, writer}),
                               logged == UNKNOWN ? e->ts : time_clamp(logged), named};
    collect(c, LANE_TRACK_CLAIMS, track_claim_pack(&claim, &c->packed));
}

void collect_track_of_stamp(collector *c, const event *e, json_node data)
{
    const track_name named = {json_str_at(&c->args, data, "trackGroup"),
                              json_str_at(&c->args, data, "track")};
    claim_for_page(c, e, e->ts, named);
}

static bool claim_for_measure(collector *c, const event *e)
{
    if (!str_find(event_text(e, FIELD_ARGS), "devtools"))
        return false;
    json_lookup *args = &c->args;
    const json_node root = collect_args(c, e);
    if (!buffer_set(&c->arg_text, json_text_at(args, root, "detail.devtools.track", &c->scratch)) ||
        c->arg_text.len == 0)
        return false;
    const str group = json_text_at(args, root, "detail.devtools.trackGroup", &c->scratch);
    claim_for_page(c, e, json_scaled(args, json_get(args, root, "callTime"), 3),
                   (track_name){group.ptr ? group : STR(""), buffer_str(&c->arg_text)});
    return true;
}

/* False unless the event's scope is that word and a track's name; see format/whole_slices.h. */
static bool read_scope(const event *e, const char *word, track_name *named)
{
    const str scope = event_text(e, FIELD_SCOPE);
    if (!str_starts(scope, word))
        return false;
    str rest = str_from(scope, strlen(word));
    int64_t len;
    if (!parse_scaled(str_split(&rest, ':'), 0, &len) || (uint64_t)len > rest.len ||
        ((size_t)len < rest.len && (rest.ptr[len] & 0xc0) == 0x80))
        return false;
    *named = (track_name){str_first(rest, (size_t)len), str_from(rest, (size_t)len)};
    return true;
}

static uint64_t track_of_scope(const collector *c, const event *e)
{
    bool local;
    const str id = event_id(e, &local);
    const uint64_t seed = c->trace->hash_seed;
    return hash_key(seed, (dict_key){id, event_text(e, FIELD_SCOPE),
                                     local ? trace_hash(c->trace, event_pid(e)) : 0});
}

void collect_track_of_span(collector *c, const event *e, bool is_measure)
{
    track_claim claim = {e->offset, .logged = UNKNOWN};
    if ((is_measure && claim_for_measure(c, e)) || !read_scope(e, TRACK_SCOPE, &claim.named))
        return;
    claim.track = track_of_scope(c, e);
    collect(c, LANE_TRACK_CLAIMS, track_claim_pack(&claim, &c->packed));
}

void collect_track(void *target, uint64_t track, uint64_t parent, str name, uint64_t offset)
{
    collector *c = target;
    if (!trace_wants_binary_tracks(c->trace))
        return;
    const track_description own = {track, parent, offset,
                                   .named = {STR(""), name_within_limit(c, name, offset)}};
    collect(c, LANE_TRACK_PARTS, track_description_pack(&own, &c->packed));
}

void collect_state(collector *c, const event *e, uint32_t thread)
{
    async_half half = {e->is_binary_half ? e->track : track_of_scope(c, e),
                       .flags = (e->phase == 'e' ? HALF_IS_END : 0) |
                                (e->is_binary_half ? HALF_IS_ON_TRACK : 0),
                       {.start = e->ts, .offset = e->offset, .thread = thread, .kind = SPAN_ASYNC}};
    bounds_include(&c->result->extent.counters, e->ts, e->ts);
    track_description own = {half.key, .offset = e->offset};
    if ((c->needs & NEED_TRACKS) && read_scope(e, STATE_SCOPE, &own.named))
        collect(c, LANE_TRACK_PARTS, track_description_pack(&own, &c->packed));
    half.begun.label = collect_label(c, event_text(e, FIELD_NAME), e);
    half.extras = extras_of_half(c, e, false);
    half.begun.has_args = c->needs & NEED_ARG;
    if (half.begun.has_args)
        half.begun.args = collect_arg(c, e);
    collect(c, LANE_STATES, async_half_pack(&half, &c->packed));
}
