/* Texts as callers get them: a copy that ends in NUL, or NULL for one that is absent. */
#ifndef API_TEXTS_H
#define API_TEXTS_H

#include "json/lookup.h"

/* JSON becomes compact. `length` may be NULL. */
const char *hand_out(buffer *copy, str text, bool is_json, size_t *length);

typedef struct {
    json_lookup lookup;
    buffer value;
} arg_finder;

static inline arg_finder arg_finder_in(pool *p)
{
    return (arg_finder){.lookup.pool = p, .value.pool = p};
}

/* The value at a dotted path: a string's text, or else its JSON. It lasts until the next call. */
const char *hand_out_arg(arg_finder *f, str args, const char *path, size_t *length);

#endif
