/* The ways in which rows with different keys can still be the same thing, as when a function has
 * moved or its bundle was renamed. */
#ifndef COMBINE_MATCH_KEY_H
#define COMBINE_MATCH_KEY_H

#include "base/vec.h"
#include "format/frame.h"

/* In the order that they are tried. A stable URL is one without port, checkout path or bundle hash,
 * and a stable place is that with the name, line and column. */
typedef enum {
    SAME_NAME_AND_URL,
    SAME_NAME,
    SAME_STABLE_PLACE,
    SAME_NAME_AND_STABLE_URL,
    MATCH_KEYS
} match_key;

/* Sets `out` to bytes that are equal for the rows that are alike in that way. */
bool match_key_write(buffer *out, match_key by, call_frame row, bool name_is_url);

/* Adds the line and column, if `by` has not. */
bool match_key_add_place(buffer *out, match_key by, call_frame row);

#endif
