#include "format/json/node.h"

#include "base/dict.h"
#include "json/number.h"
#include "json/string.h"
#include "json/walk.h"

uint32_t position_from_one(int64_t position)
{
    return position > 0 && position < INT32_MAX ? (uint32_t)position : 0;
}

uint32_t position_from_zero(int64_t position)
{
    return position_from_one(position + 1);
}

static profile_node blank_node(void)
{
    const str none = {empty_padded, 0};
    return (profile_node){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, {none, none, 0, 0}, none, none};
}

ALWAYS_INLINE uint32_t take_position(json_walk *w)
{
    const bool negative = *w->at == '-';
    const str text = json_walk_value(w);
    return negative ? 0 : position_from_zero(json_integer(text));
}

/* Returns false, and consumes nothing, if the member is not one of a call frame's. */
ALWAYS_INLINE bool take_frame_member(json_walk *w, call_frame *frame)
{
    if (json_walk_key_is(w, "functionName"))
        frame->name = json_walk_value_if(w, '"');
    else if (json_walk_key_is(w, "url"))
        frame->url = json_walk_value_if(w, '"');
    else if (json_walk_key_is(w, "lineNumber"))
        frame->line = take_position(w);
    else if (json_walk_key_is(w, "columnNumber"))
        frame->column = take_position(w);
    else
        return false;
    return true;
}

ALWAYS_INLINE void take_call_frame(json_walk *outer, call_frame *frame)
{
    json_walk w = json_walk_enter(outer);
    while (json_walk_member(&w))
        if (!take_frame_member(&w, frame))
            json_walk_value(&w);
    json_walk_leave(outer, &w);
}

static bool decode_frame(call_frame *frame, buffer *scratch)
{
    scratch->len = 0;
    char *to = buffer_room(scratch, frame->name.len + frame->url.len);
    if (!to)
        return false;
    frame->name = (str){to, json_decode(frame->name, to)};
    to += frame->name.len;
    frame->url = (str){to, json_decode(frame->url, to)};
    return true;
}

bool frame_from_event(json_walk w, call_frame *frame, buffer *scratch)
{
    *frame = blank_node().frame;
    while (json_walk_member(&w))
        if (!take_frame_member(&w, frame))
            json_walk_value(&w);
    frame->line -= frame->line > 0;
    frame->column -= frame->column > 0;
    return w.at && (!w.special || decode_frame(frame, scratch));
}

#define PASS(literal) (memcmp(p, literal, sizeof(literal) - 1) == 0 && (p += sizeof(literal) - 1))

ALWAYS_INLINE bool take_plain_text(const char **at, const char *limit, str *text)
{
    const char *end = strict_plain_string(*at, limit);
    *text = (str){*at, (uintptr_t)end - (uintptr_t)*at};
    return (*at = end) != NULL && end <= limit;
}

ALWAYS_INLINE bool take_plain_number(const char **at, const char *limit, int64_t *value)
{
    const unsigned digits = strict_whole_digits(*at);
    *value = digits ? digits_value(*at, digits) : 0;
    return digits && (*at += digits) <= limit;
}

/* The start of nearly every node that V8 writes to a file, in a straight line. Returns where its
 * other members follow, or NULL. */
ALWAYS_INLINE const char *take_usual_start(const char *p, const char *limit, profile_node *node)
{
    call_frame *frame = &node->frame;
    str script;
    int64_t line, column;
    if (!(PASS("{\"id\":") && take_plain_number(&p, limit, &node->id) &&
          PASS(",\"callFrame\":{\"functionName\":\"") && take_plain_text(&p, limit, &frame->name) &&
          PASS("\",\"scriptId\":\"") && take_plain_text(&p, limit, &script) &&
          PASS("\",\"url\":\"") && take_plain_text(&p, limit, &frame->url) &&
          PASS("\",\"lineNumber\":") && take_plain_number(&p, limit, &line) &&
          PASS(",\"columnNumber\":") && take_plain_number(&p, limit, &column) &&
          PASS("},\"hitCount\":") && take_plain_number(&p, limit, &node->hit_count)))
        return NULL;
    frame->line = position_from_zero(line);
    frame->column = position_from_zero(column);
    return p;
}

const char *node_parse(const char *p, const char *limit, size_t max_depth, profile_node *node,
                       buffer *scratch)
{
    json_walk w = json_walk_start(p, limit, max_depth);
    *node = blank_node();
    const char *rest = max_depth > 1 && p <= limit ? take_usual_start(p, limit, node) : NULL;
    bool has_frame = w.started = rest != NULL;
    if (rest)
        w.at = rest;
    else
        *node = blank_node();
    while (json_walk_member(&w)) {
        if (json_walk_key_is(&w, "id")) {
            node->id = json_integer(json_walk_value(&w));
        } else if (json_walk_key_is(&w, "callFrame") && *w.at == '{') {
            take_call_frame(&w, &node->frame);
            has_frame = true;
        } else if (json_walk_key_is(&w, "hitCount")) {
            node->hit_count = json_integer(json_walk_value(&w));
        } else if (json_walk_key_is(&w, "children")) {
            node->children = json_walk_value_if(&w, '[');
        } else if (json_walk_key_is(&w, "parent")) {
            node->parent = json_integer(json_walk_value(&w));
        } else if (json_walk_key_is(&w, "positionTicks")) {
            node->position_ticks = json_walk_value_if(&w, '[');
        } else if (json_walk_key_is(&w, "locationId")) {
            node->location = json_integer(json_walk_value(&w));
        } else if (take_frame_member(&w, &node->frame)) {
            has_frame |= json_walk_key_is(&w, "functionName");
        } else {
            json_walk_value(&w);
        }
    }
    if (!has_frame)
        node->id = UNKNOWN;
    if (!w.at || w.at > limit || (w.special && !decode_frame(&node->frame, scratch)))
        return NULL;
    return w.at;
}

int64_t node_id_of_name(str name)
{
    const int64_t number = json_integer(name);
    return number != UNKNOWN ? number
                             : (int64_t)(hash_key(0, (dict_key){.a = name}) >> 2) + TIME_LIMIT;
}

void node_from_stack_frame(str key, str json, profile_node *node, buffer *scratch)
{
    *node = blank_node();
    node->id = node_id_of_name(key);
    json_walk w = json_walk_over(json);
    while (json_walk_member(&w)) {
        if (json_walk_key_is(&w, "name"))
            node->frame.name = json_text(json_walk_value_if(&w, '"'), scratch);
        else if (json_walk_key_is(&w, "parent") && *w.at != 'n')
            node->parent = node_id_of_name(json_walk_value(&w));
        else
            json_walk_value(&w);
    }
}
