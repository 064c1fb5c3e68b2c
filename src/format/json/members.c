/* The members of a document's outermost object, which tell its format. */
#include "format/json/node.h"
#include "format/json/state.h"
#include "json/lookup.h"
#include "json/number.h"
#include "json/string.h"

static reader_member member_named(str key)
{
    static const struct {
        const char *name;
        reader_member member;
    } members[] = {
        {"traceEvents", MEMBER_EVENTS},
        {"nodes", MEMBER_NODES},
        {"samples", MEMBER_SAMPLES},
        {"timeDeltas", MEMBER_DELTAS},
        {"timestamps", MEMBER_TIMESTAMPS},
        {"head", MEMBER_HEAD},
        {"stackFrames", MEMBER_STACK_FRAMES},
        {"profile", MEMBER_WRAPPER},
        {"result", MEMBER_WRAPPER},
        {"cpuProfile", MEMBER_WRAPPER},
        {"startTime", MEMBER_START_TIME},
        {"endTime", MEMBER_END_TIME},
        {"metadata", MEMBER_METADATA},
        {"$vscode", MEMBER_VSCODE},
        {CUT_FACTS_KEY, MEMBER_CUT_FACTS},
        {DERIVED_KEY, MEMBER_DERIVED},
        {"schemaVersion", MEMBER_SCHEMA_VERSION},
        {"deviceProperties", MEMBER_DEVICES},
        {"distributedInfo", MEMBER_DISTRIBUTED},
    };
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (str_is(key, members[i].name))
            return members[i].member;
    return MEMBER_OTHER;
}

static void copy_token(json_reader *d, json_token token)
{
    if (!d->copying)
        return;
    d->copy.text.len = 0;
    json_write_token(&d->copy, &d->tokens, token);
    d->items.sink.calls->other_members(d->items.sink.target, buffer_str(&d->copy.text));
}

/* A tool that sorts keys can move these before the one that marks a summary. */
static bool may_belong_to_summary(const json_reader *d, str key)
{
    return d->member_depth == 1 && !d->seen &&
           (str_is(key, SUMMARY_KEY) || str_is(key, "runs") || str_is(key, "run_count") ||
            str_is(key, "selectors") || str_is(key, "grouping") || str_is(key, "label"));
}

/* The others are events, a profile's, or hotspan's own. */
static bool is_copied(const json_reader *d)
{
    return d->member == MEMBER_OTHER || d->member == MEMBER_METADATA ||
           d->member == MEMBER_STACK_FRAMES || d->member >= MEMBER_OF_SUMMARY;
}

void reader_take_key(json_reader *d)
{
    const str key = json_token_text(&d->tokens);
    /* Edge wraps its trace in `payload`. After a trace's own events, that is just another member.
     */
    d->member = str_is(key, "payload") && !d->seen ? MEMBER_WRAPPER : member_named(key);
    d->member_depth = d->tokens.depth;
    d->place = PLACE_VALUE;
    d->named |= 1u << d->member;
    if (d->is_summary || may_belong_to_summary(d, key)) {
        d->is_summary |= str_is(key, SUMMARY_KEY);
        d->member = MEMBER_OF_SUMMARY;
        d->capture.active &= !d->is_summary;
        buffer_set(&d->key, key);
    }
    if (!d->other_kind)
        d->other_kind = sniff_key(key);
    /* Before its gigabytes of numbers are read as a profile's. */
    if (d->member == MEMBER_NODES && d->other_kind && !d->seen)
        job_fail(d->job, FAIL_NOT_TRACE, "%s", d->other_kind);

    d->copying = d->items.sink.calls->other_members && is_copied(d);
    d->copy.needs_comma = true;
    copy_token(d, JSON_KEY);
    if (d->items.sink.calls->member)
        whole_members_start(&d->members, &d->tokens);
}

static item_kind items_of(reader_member member)
{
    static const item_kind kinds[] = {[MEMBER_EVENTS] = ITEMS_EVENTS,
                                      [MEMBER_NODES] = ITEMS_NODES,
                                      [MEMBER_SAMPLES] = ITEMS_SAMPLE_IDS,
                                      [MEMBER_DELTAS] = ITEMS_DELTAS,
                                      [MEMBER_TIMESTAMPS] = ITEMS_TIMESTAMPS};
    return member < COUNT_OF(kinds) ? kinds[member] : ITEMS_NONE;
}

/* The outermost object is no event of a JSON Lines file after all. */
static void accept_member(json_reader *d)
{
    d->seen |= 1u << d->member;
    d->capture.active = false;
    whole_members_push(&d->members, d->items.sink);
}

void reader_take_value(json_reader *d, json_token token)
{
    const bool object = token == JSON_OBJECT;
    if (token == JSON_ARRAY && items_of(d->member) != ITEMS_NONE) {
        accept_member(d);
        reader_enter_items(d, items_of(d->member), d->tokens.depth);
        return;
    }
    if (object && (d->member == MEMBER_WRAPPER || d->member == MEMBER_EVENTS)) {
        if (d->member == MEMBER_EVENTS)
            warning_add(&d->tally->warnings, WARN_NESTED_TRACE, d->tokens.token_offset);
        d->place = PLACE_MEMBERS;
        return;
    }
    if ((token == JSON_NUMBER || token == JSON_STRING) &&
        (d->member == MEMBER_START_TIME || d->member == MEMBER_END_TIME))
        buffer_set(d->member == MEMBER_START_TIME ? &d->start_time : &d->end_time,
                   json_token_text(&d->tokens));
    if (!object && d->member != MEMBER_OF_SUMMARY)
        d->member = MEMBER_OTHER;
    if (d->member == MEMBER_HEAD || d->member == MEMBER_STACK_FRAMES ||
        d->member == MEMBER_VSCODE || d->member == MEMBER_CUT_FACTS)
        accept_member(d);
    d->metadata.depth = d->tokens.depth;
    d->place = PLACE_INSIDE_MEMBER;
    reader_take_inner_token(d, token);
}

/* Captures each object at that depth, and returns true when one is whole. */
static bool capture_objects_at(json_reader *d, json_capture *c, json_token token, size_t depth)
{
    if (!c->active && token == JSON_OBJECT && d->tokens.depth == depth)
        json_capture_start(c, &d->tokens, token);
    return c->active && json_capture_add(c, &d->tokens, token);
}

static void take_stack_frame_token(json_reader *d, json_token token)
{
    const sink to = d->items.sink;
    if (token == JSON_KEY && d->tokens.depth == d->member_depth + 1) {
        buffer_set(&d->key, json_token_text(&d->tokens));
    } else if (capture_objects_at(d, &d->capture, token, d->member_depth + 2) &&
               to.calls->stack_node) {
        profile_node node;
        node_from_stack_frame(buffer_str(&d->key), buffer_str(&d->capture.out.text), &node,
                              &d->items.scratch);
        to.calls->stack_node(to.target, &node);
    }
}

/* VS Code lists every place that a position stands for. Only a source map gives one on another
 * line or in another file; the rest repeat the script under the debugger's own name for it. */
static void push_original_location(json_reader *d)
{
    json_lookup json = {.pool = pool_create(d->job, "source locations")};
    const json_node entry =
        json.pool ? json_lookup_parse(&json, buffer_str(&d->capture.out.text)) : JSON_ABSENT;
    const str script = json_str_at(&json, entry, "callFrame.url");
    const char *slash = str_find_last(script, "/");
    const char *script_name =
        pool_copy(json.pool, slash ? str_between(slash + 1, str_end(script)) : script);
    const uint32_t line = position_from_zero(json_int_at(&json, entry, "callFrame.lineNumber"));
    for (json_node at = json_first(&json, json_get(&json, entry, "locations"));
         script_name && at != JSON_ABSENT; at = json_next(&json, at)) {
        const call_frame place = {STR(""), json_str_at(&json, at, "source.path"),
                                  position_from_one(json_int_at(&json, at, "lineNumber")),
                                  position_from_one(json_int_at(&json, at, "columnNumber"))};
        if (place.url.len && line && (place.line != line || !str_ends(place.url, script_name))) {
            d->items.sink.calls->location(d->items.sink.target, d->locations, &place);
            break;
        }
    }
    pool_destroy(json.pool);
}

static void take_vscode_token(json_reader *d, json_token token)
{
    if (token == JSON_KEY && d->tokens.depth == d->member_depth + 1) {
        d->in_locations = str_is(json_token_text(&d->tokens), "locations");
    } else if (d->in_locations && capture_objects_at(d, &d->capture, token, d->member_depth + 3)) {
        if (d->items.sink.calls->location)
            push_original_location(d);
        d->locations++;
    }
}

static void take_cut_facts_token(json_reader *d, json_token token)
{
    const sink to = d->items.sink;
    if (capture_objects_at(d, &d->capture, token, d->member_depth + 1) && to.calls->cut_facts)
        to.calls->cut_facts(to.target, buffer_str(&d->capture.out.text));
}

static void take_summary_token(json_reader *d, json_token token)
{
    const sink to = d->items.sink;
    json_capture *part = &d->summary_part;
    if (!str_is(buffer_str(&d->key), "runs") && !part->active)
        json_capture_start(part, &d->tokens, token);
    if (capture_objects_at(d, part, token, d->member_depth + 2) && to.calls->summary_part &&
        !job_failed(d->job))
        to.calls->summary_part(to.target, buffer_str(&d->key), buffer_str(&part->out.text));
}

static void take_distributed_token(json_reader *d, json_token token)
{
    if (d->in_rank && token == JSON_NUMBER)
        d->rank = json_integer(json_token_text(&d->tokens));
    d->in_rank = token == JSON_KEY && d->tokens.depth == d->member_depth + 1 &&
                 str_is(json_token_text(&d->tokens), "rank");
}

void reader_take_inner_token(json_reader *d, json_token token)
{
    copy_token(d, token);
    d->has_metadata |= d->member == MEMBER_METADATA;
    if (d->member == MEMBER_METADATA)
        metadata_add(&d->metadata, d->items.sink, &d->tokens, token, &d->items.scratch);
    else if (d->member == MEMBER_HEAD)
        legacy_head_add(&d->legacy, &d->items, &d->tokens, token);
    else if (d->member == MEMBER_STACK_FRAMES)
        take_stack_frame_token(d, token);
    else if (d->member == MEMBER_VSCODE)
        take_vscode_token(d, token);
    else if (d->member == MEMBER_CUT_FACTS)
        take_cut_facts_token(d, token);
    else if (d->member == MEMBER_OF_SUMMARY)
        take_summary_token(d, token);
    else if (d->member == MEMBER_DISTRIBUTED)
        take_distributed_token(d, token);
    const bool is_last = d->tokens.depth == d->member_depth && token != JSON_PART;
    if (is_last)
        d->place = PLACE_MEMBERS;
    if (!d->items.sink.calls->member || d->member == MEMBER_HEAD ||
        d->member == MEMBER_STACK_FRAMES)
        return;
    whole_members_add(&d->members, &d->tokens, token, is_last);
    if (d->seen || d->is_summary)
        whole_members_push(&d->members, d->items.sink);
}
