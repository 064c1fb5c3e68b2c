/* The fast path: validates JSON that lies whole in memory, and repairs nothing.
 *
 * Each function takes where to start and a limit, and returns where it stopped; or NULL if the
 * text is invalid or runs past the limit. It may read PADDING bytes beyond the limit, and so may
 * the caller from the pointer that it returns. NULL hands over to the tokenizer. */
#ifndef JSON_STRICT_H
#define JSON_STRICT_H

#include "base/str.h"
#include "json/scan.h"

enum { JSON_MAX_DEPTH = 4096 };

const char *strict_more_space(const char *p, const char *limit);
const char *strict_special_string(const char *p, const char *limit);
const char *strict_any_number(const char *p, const char *limit);

/* Of the 64 bytes at `p`, a bit for each comma, as long as only whole numbers lie between them. */
uint64_t strict_whole_numbers(const char *p);

enum { VALID_ITEM_BITS = 10 };

/* Objects that were found valid in arrays of one text, by a hash of their start. The frames of
 * stacks repeat, and comparing one is quicker than checking it again. */
typedef struct valid_items {
    const char *start[1 << VALID_ITEM_BITS];
    uint16_t len[1 << VALID_ITEM_BITS]; /* all 0 at first */
} valid_items;

/* Any value, at most `max_depth` deep. `known` may be NULL. */
const char *strict_value_among(const char *p, const char *limit, size_t max_depth,
                               valid_items *known);

static inline const char *strict_value(const char *p, const char *limit, size_t max_depth)
{
    return strict_value_among(p, limit, max_depth, NULL);
}

/* Never NULL: past the limit it stops where it is. */
ALWAYS_INLINE const char *strict_space(const char *p, const char *limit)
{
    if (LIKELY((unsigned char)*p > ' '))
        return p;
    if (is_json_space(*p) && (unsigned char)p[1] > ' ')
        return p + 1;
    const unsigned spaces = p <= limit ? scan_spaces(p) : 0;
    return spaces < SCAN_BYTES ? p + spaces : strict_more_space(p, limit);
}

/* From just inside the opening quote to just after the closing one. Sets *special if there may be
 * escapes. */
ALWAYS_INLINE const char *strict_string(const char *p, const char *limit, bool *special)
{
    for (;;) {
        if (UNLIKELY(p > limit))
            return NULL;
        const unsigned plain = scan_plain_twice(p);
        if (plain == 2 * SCAN_BYTES) {
            p += plain;
            continue;
        }
        p += plain;
        if (LIKELY(*p == '"'))
            return p + 1;
        *special = true;
        return strict_special_string(p, limit);
    }
}

/* From just inside the opening quote to the closing one, if all between is plain. */
ALWAYS_INLINE const char *strict_plain_string(const char *p, const char *limit)
{
    for (; LIKELY(p <= limit); p += WIDE_SCAN_BYTES) {
        const uint64_t special = scan_special_wide(p);
        if (LIKELY(special))
            return LIKELY(p[__builtin_ctzll(special)] == '"') ? p + __builtin_ctzll(special) : NULL;
    }
    return NULL;
}

/* How many digits a plain whole number at `p` has; 0 if anything else is there. */
ALWAYS_INLINE unsigned strict_whole_digits(const char *p)
{
    const unsigned digits = scan_digits(p);
    if (UNLIKELY(digits == SCAN_BYTES || p[digits] == '.' || (p[digits] | 0x20) == 'e' ||
                 (*p == '0' && digits > 1)))
        return 0;
    return digits;
}

ALWAYS_INLINE const char *strict_number(const char *p, const char *limit)
{
    if (UNLIKELY(p > limit))
        return NULL;
    const unsigned digits = strict_whole_digits(p);
    return LIKELY(digits) ? p + digits : strict_any_number(p, limit);
}

/* The value of 1 to 8 digits in padded text. */
ALWAYS_INLINE uint64_t digits_value_8(const char *p, size_t count)
{
    uint64_t word = load64(p) << (8 * (8 - count)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    word = (word * (10 << 8 | 1)) >> 8 & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000FFFF0000FFFF);
    return word * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* The value of 1 to 16 digits in padded text. */
ALWAYS_INLINE int64_t digits_value(const char *p, size_t count)
{
    if (count <= 8)
        return (int64_t)digits_value_8(p, count);
    return (int64_t)(digits_value_8(p, count - 8) * 100000000 + digits_value_8(p + count - 8, 8));
}

/* From just after a key to its value. */
ALWAYS_INLINE const char *strict_colon(const char *p, const char *limit)
{
    if (UNLIKELY(*p != ':')) {
        p = strict_space(p, limit);
        if (*p != ':')
            return NULL;
    }
    return strict_space(p + 1, limit);
}

/* Whether `key`, with its quotes, stands at `p`. With a literal this is one or two comparisons. */
#define STRICT_KEY_IS(p, key) bytes_match(p, "\"" key "\"", sizeof(key) + 1)
#define STRICT_KEY_LEN(key) (sizeof(key) + 1)

#endif
