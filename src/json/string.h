/* JSON strings to and from plain text. */
#ifndef JSON_STRING_H
#define JSON_STRING_H

#include "base/vec.h"

/* The byte that a backslash and this letter stand for, or -1. */
int json_escape_value(char letter);
int hex_value(char digit);

static inline bool json_has_escapes(str raw)
{
    return raw.len && memchr(raw.ptr, '\\', raw.len);
}

/* Decodes what stands between the quotes of a valid string. The text is never longer than `raw`.
 * A lone surrogate becomes U+FFFD. */
size_t json_decode(str raw, char *out);

/* `raw` itself if it has no escapes; else its text, which replaces the contents of `scratch`. */
str json_text(str raw, buffer *scratch);

/* Appends a quoted string. It is valid UTF-8 without raw control characters, whatever `text` is. */
bool json_add_string(buffer *out, str text);

/* The same but faster, where 16 bytes after the text are readable. It may leave a DEL as it is. */
bool json_add_padded_string(buffer *out, str text);

/* Appends valid JSON without the white space between its tokens. */
bool json_add_compact(buffer *out, str json);

/* Where valid JSON that comes in pieces has got to. All zero at the start. */
typedef struct {
    bool in_string, escaped;
} json_place;

static inline void json_place_pass(json_place *place, char c)
{
    place->in_string ^= c == '"' && !place->escaped;
    place->escaped = c == '\\' && !place->escaped;
}

/* As json_add_compact(), for a piece that may end anywhere. */
bool json_add_compact_piece(buffer *out, str piece, json_place *place);

/* False only if one padded value has no white space between its tokens. */
bool json_may_have_spaces(str json);

/* One padded value without that white space: itself, or else a copy that replaces `scratch`. */
str json_compact(str json, buffer *scratch);

#endif
