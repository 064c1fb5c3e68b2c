/* UTF-8, and how wide it is on a terminal. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/str.h"

#define REPLACEMENT_CHARACTER 0xFFFDu
#define REPLACEMENT_UTF8 "\xef\xbf\xbd"

/* How many bytes the sequence with this first byte has; 0 if none starts so. */
size_t utf8_length(unsigned char first);

/* Whether `next` may stand at `index`, 1 to 3, of the sequence that `first` starts. */
bool utf8_continues(unsigned char first, size_t index, unsigned char next);

/* Takes one character from non-empty text; an invalid byte gives REPLACEMENT_CHARACTER. */
uint32_t utf8_take(str *text);

/* Writes up to 4 bytes, and returns how many. */
size_t utf8_encode(uint32_t code, char *out);

static inline bool is_high_surrogate(uint32_t unit)
{
    return (unit & ~0x3FFu) == 0xD800;
}

static inline bool is_low_surrogate(uint32_t unit)
{
    return (unit & ~0x3FFu) == 0xDC00;
}

static inline uint32_t join_surrogates(uint32_t high, uint32_t low)
{
    return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

/* Control characters, and those that reorder or break the text around them. */
bool char_is_control(uint32_t code);

/* Terminal columns: 0, 1 or 2. */
size_t char_width(uint32_t code);
size_t utf8_width(str text);

static inline str without_byte_order_mark(str text)
{
    return str_starts(text, "\xef\xbb\xbf") ? str_from(text, 3) : text;
}

#endif
