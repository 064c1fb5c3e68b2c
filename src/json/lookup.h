/* Random access inside one value that is already validated and bounded, such as an event's args. */
#ifndef JSON_LOOKUP_H
#define JSON_LOOKUP_H

#include "base/vec.h"

/* A place in the value. Every function accepts JSON_ABSENT, so look-ups chain without checks. */
typedef int json_node;
enum { JSON_ABSENT = -1 };

typedef enum {
    JSON_IS_ABSENT,
    JSON_IS_NULL,
    JSON_IS_BOOL,
    JSON_IS_NUMBER,
    JSON_IS_STRING,
    JSON_IS_ARRAY,
    JSON_IS_OBJECT
} json_type;

/* Start from (json_lookup){.pool = p}; it can be used again and again. */
typedef struct json_lookup {
    pool *pool;
    str json;
    void *tokens;
    size_t capacity;
    int count;
    char *decoded;
    size_t decoded_capacity;
    struct json_lookup *inner; /* for a string that holds an object */
} json_lookup;

/* Borrows padded text, and returns its root: absent unless it is an object or array. */
json_node json_lookup_parse(json_lookup *l, str json);

/* Follows keys and array indexes: "data.stackTrace.0.url". A key may itself hold dots. */
json_node json_get(const json_lookup *l, json_node from, const char *path);

/* The items of an array. */
json_node json_first(const json_lookup *l, json_node array);
json_node json_next(const json_lookup *l, json_node item);

json_type json_type_of(const json_lookup *l, json_node node);

/* The text of a string, or any other value as written. Padded, and valid until the next parse. */
str json_str(json_lookup *l, json_node node);

/* A number, or a string that holds one, times 10^shift; else UNKNOWN. */
int64_t json_scaled(json_lookup *l, json_node node, int shift);

/* The text of a string, or any other value as compact JSON, which may lie in `scratch`. It has no
 * pointer if the value is absent or null. The path goes on into a string that holds a JSON object;
 * such a text lasts until the next call. */
str json_text_at(json_lookup *l, json_node from, const char *path, buffer *scratch);

bool json_is_true(const json_lookup *l, json_node node);

static inline str json_str_at(json_lookup *l, json_node from, const char *path)
{
    const json_node node = json_get(l, from, path);
    return json_str(l, json_type_of(l, node) == JSON_IS_NULL ? JSON_ABSENT : node);
}

static inline int64_t json_int_at(json_lookup *l, json_node from, const char *path)
{
    return json_scaled(l, json_get(l, from, path), 0);
}

static inline bool json_true_at(const json_lookup *l, json_node from, const char *path)
{
    return json_is_true(l, json_get(l, from, path));
}

static inline bool json_has(const json_lookup *l, json_node from, const char *path)
{
    return json_type_of(l, json_get(l, from, path)) > JSON_IS_NULL;
}

#endif
