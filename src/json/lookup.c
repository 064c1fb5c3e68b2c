#include "json/lookup.h"

/* Without parent links jsmn is quadratic in the number of siblings. */
#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS
#include <jsmn.h>

#include "base/units.h"
#include "json/strict.h"
#include "json/string.h"

json_node json_lookup_parse(json_lookup *l, str json)
{
    l->json = json;
    l->count = 0;
    if (json.len == 0 || (json.ptr[0] != '{' && json.ptr[0] != '['))
        return JSON_ABSENT;
    jsmn_parser parser;
    jsmn_init(&parser);
    int count = JSMN_ERROR_NOMEM;
    for (size_t wanted = 64; count == JSMN_ERROR_NOMEM; wanted = l->capacity + 1) {
        if (wanted > l->capacity &&
            !vec_grow(l->pool, &l->tokens, &l->capacity, wanted, sizeof(jsmntok_t)))
            return JSON_ABSENT;
        count = jsmn_parse(&parser, json.ptr, json.len, l->tokens, (unsigned)l->capacity);
    }
    /* Decoded text goes to the place that its token has, so all of it stays valid together. */
    if (json_has_escapes(json) && json.len + PADDING > l->decoded_capacity &&
        !vec_grow(l->pool, &l->decoded, &l->decoded_capacity, json.len + PADDING, 1))
        return JSON_ABSENT;
    l->count = count;
    return count > 0 ? 0 : JSON_ABSENT;
}

static const jsmntok_t *token(const json_lookup *l, json_node node)
{
    return (const jsmntok_t *)l->tokens + node;
}

static str raw_text(const json_lookup *l, json_node node)
{
    return str_between(l->json.ptr + token(l, node)->start, l->json.ptr + token(l, node)->end);
}

json_type json_type_of(const json_lookup *l, json_node node)
{
    if (node == JSON_ABSENT)
        return JSON_IS_ABSENT;
    if (token(l, node)->type != JSMN_PRIMITIVE)
        return token(l, node)->type == JSMN_STRING  ? JSON_IS_STRING
               : token(l, node)->type == JSMN_ARRAY ? JSON_IS_ARRAY
                                                    : JSON_IS_OBJECT;
    const char first = raw_text(l, node).ptr[0];
    return first == 'n'                   ? JSON_IS_NULL
           : first == 't' || first == 'f' ? JSON_IS_BOOL
                                          : JSON_IS_NUMBER;
}

/* The first token after a value and all that it holds. */
static json_node after(const json_lookup *l, json_node value)
{
    json_node next = value + 1;
    while (next < l->count && token(l, next)->start < token(l, value)->end)
        next++;
    return next;
}

json_node json_first(const json_lookup *l, json_node array)
{
    return json_type_of(l, array) == JSON_IS_ARRAY && token(l, array)->size ? array + 1
                                                                            : JSON_ABSENT;
}

json_node json_next(const json_lookup *l, json_node item)
{
    const json_node next = item == JSON_ABSENT ? l->count : after(l, item);
    return next < l->count && token(l, next)->parent == token(l, item)->parent ? next : JSON_ABSENT;
}

static json_node step_into_array(const json_lookup *l, json_node array, str *path)
{
    int64_t index;
    if (!parse_scaled(str_split(path, '.'), 0, &index) || index < 0)
        return JSON_ABSENT;
    json_node item = json_first(l, array);
    for (; index > 0 && item != JSON_ABSENT; index--)
        item = json_next(l, item);
    return item;
}

static json_node step_into_object(const json_lookup *l, json_node object, str *path)
{
    json_node key = object + 1;
    for (int i = 0; i < token(l, object)->size && key + 1 < l->count;
         i++, key = after(l, key + 1)) {
        const str name = raw_text(l, key);
        if (str_equal(str_first(*path, name.len), name) &&
            (path->len == name.len || path->ptr[name.len] == '.')) {
            *path = str_from(*path, min_size(name.len + 1, path->len));
            return key + 1;
        }
    }
    return JSON_ABSENT;
}

/* Stops early at a string, and leaves the rest of the path. */
static json_node follow(const json_lookup *l, json_node from, str *path)
{
    while (path->len && from != JSON_ABSENT && token(l, from)->type != JSMN_STRING) {
        const bool object = token(l, from)->type == JSMN_OBJECT;
        from = object ? step_into_object(l, from, path) : step_into_array(l, from, path);
    }
    return from;
}

json_node json_get(const json_lookup *l, json_node from, const char *path)
{
    str rest = str_of(path);
    from = follow(l, from, &rest);
    return rest.len ? JSON_ABSENT : from;
}

str json_str(json_lookup *l, json_node node)
{
    if (node == JSON_ABSENT)
        return (str){empty_padded, 0};
    const str raw = raw_text(l, node);
    if (token(l, node)->type != JSMN_STRING || !json_has_escapes(raw))
        return raw;
    char *place = l->decoded + token(l, node)->start;
    return (str){place, json_decode(raw, place)};
}

/* Moves *l on to a look-up of the object that the string holds, and gives its root. */
static json_node enter_string(json_lookup **l, json_node string)
{
    json_lookup *outer = *l;
    const str text = str_trim(json_str(outer, string));
    if (!str_starts(text, "{") ||
        strict_value(text.ptr, str_end(text), JSON_MAX_DEPTH) != str_end(text) ||
        (!outer->inner && !(outer->inner = POOL_NEW(outer->pool, json_lookup))))
        return JSON_ABSENT;
    *l = outer->inner;
    outer->inner->pool = outer->pool;
    return json_lookup_parse(outer->inner, text);
}

str json_text_at(json_lookup *l, json_node from, const char *path, buffer *scratch)
{
    str rest = str_of(path);
    json_node value = follow(l, from, &rest);
    while (rest.len && value != JSON_ABSENT) {
        const json_node root = enter_string(&l, value);
        value = follow(l, root, &rest);
    }
    const json_type type = json_type_of(l, value);
    if (type <= JSON_IS_NULL)
        return (str){0};
    if (type < JSON_IS_ARRAY)
        return json_str(l, value);
    scratch->len = 0;
    json_add_compact(scratch, json_str(l, value));
    return buffer_str(scratch);
}

int64_t json_scaled(json_lookup *l, json_node node, int shift)
{
    int64_t value;
    return parse_scaled(json_str(l, node), shift, &value) ? value : UNKNOWN;
}

bool json_is_true(const json_lookup *l, json_node node)
{
    return json_type_of(l, node) == JSON_IS_BOOL && raw_text(l, node).ptr[0] == 't';
}
