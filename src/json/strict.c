#include "json/strict.h"

#include "base/utf8.h"
#include "json/string.h"

const char *strict_more_space(const char *p, const char *limit)
{
    for (unsigned spaces = SCAN_BYTES; spaces == SCAN_BYTES && p <= limit; p += spaces)
        spaces = scan_spaces(p);
    return p;
}

static const char *skip_escape(const char *p)
{
    if (p[1] != 'u')
        return json_escape_value(p[1]) < 0 ? NULL : p + 2;
    for (int i = 2; i < 6; i++)
        if (hex_value(p[i]) < 0)
            return NULL;
    return p + 6;
}

static const char *skip_multibyte(const char *p)
{
    const unsigned char *bytes = (const unsigned char *)p;
    const size_t len = utf8_length(bytes[0]);
    for (size_t i = 1; i < len; i++)
        if (!utf8_continues(bytes[0], i, bytes[i]))
            return NULL;
    return len < 2 ? NULL : p + len;
}

const char *strict_special_string(const char *p, const char *limit)
{
    while (p && p <= limit) {
        if (is_plain(*p))
            p += scan_plain(p);
        else if (*p == '"')
            return p + 1;
        else
            p = *p == '\\' ? skip_escape(p) : skip_multibyte(p);
    }
    return NULL;
}

/* One digit or more. */
static const char *skip_digits(const char *p, const char *limit)
{
    if (!is_digit(*p))
        return NULL;
    for (unsigned digits = SCAN_BYTES; digits == SCAN_BYTES; p += digits) {
        if (p > limit)
            return NULL;
        digits = scan_digits(p);
    }
    return p;
}

const char *strict_any_number(const char *p, const char *limit)
{
    p += *p == '-';
    if (*p == '0' && is_digit(p[1]))
        return NULL;
    p = skip_digits(p, limit);
    if (p && *p == '.')
        p = skip_digits(p + 1, limit);
    if (p && (*p | 0x20) == 'e')
        p = skip_digits(p + 1 + (p[1] == '+' || p[1] == '-'), limit);
    return p;
}

ALWAYS_INLINE const char *skip_number_or_word(const char *p, const char *limit)
{
    if (*p <= '9')
        return strict_number(p, limit);
    const bool is_false = *p == 'f';
    const char *word = is_false ? "alse" : *p == 't' ? "true" : "null";
    return memcmp(p + is_false, word, 4) == 0 ? p + is_false + 4 : NULL;
}

uint64_t strict_whole_numbers(const char *p)
{
    uint64_t commas = 0, digits = 0, zeros = 0, signs = 0;
#pragma GCC unroll 4
    for (unsigned at = 0; at < WIDE_SCAN_BYTES; at += SCAN_BYTES) {
        commas |= (uint64_t)scan_range_bits(p + at, ',', ',') << at;
        digits |= (uint64_t)scan_range_bits(p + at, '0', '9') << at;
        zeros |= (uint64_t)scan_range_bits(p + at, '0', '0') << at;
        signs |= (uint64_t)scan_range_bits(p + at, '-', '-') << at;
    }
    const uint64_t starts = commas << 1 | 1, first_digits = (starts & ~signs) | signs << 1;
    const uint64_t faults =
        ~(commas | digits | (signs & starts)) | (first_digits & (~digits | (zeros & digits >> 1)));
    return commas & ((faults & -faults) - 1);
}

/* From the start of an item to the start of a later one. */
static const char *skip_whole_numbers(const char *p, const char *limit)
{
    for (uint64_t commas; p <= limit && (commas = strict_whole_numbers(p));)
        p += WIDE_SCAN_BYTES - __builtin_clzll(commas);
    return p;
}

/* The bytes that are not plain, in order. In compact text they are just the quotes. Finding them
 * ahead lets the processor start on a member before it has checked the one before. */
typedef struct {
    const char *base;
    uint64_t ahead;
} stops;

ALWAYS_INLINE stops stops_from(const char *p)
{
    /* Large args outrun what the loop over events fetches. */
    __builtin_prefetch((const void *)((uintptr_t)p + 2048), 0, 0);
    return (stops){p, scan_special_wide(p)};
}

/* NULL past the limit. */
ALWAYS_INLINE const char *stops_take(stops *s, const char *limit)
{
    while (UNLIKELY(s->ahead == 0)) {
        if (UNLIKELY(limit - s->base < WIDE_SCAN_BYTES))
            return NULL;
        *s = stops_from(s->base + WIDE_SCAN_BYTES);
    }
    const char *at = s->base + __builtin_ctzll(s->ahead);
    s->ahead &= s->ahead - 1;
    return at;
}

/* Forgets the stops before `p`. */
ALWAYS_INLINE void stops_pass(stops *s, const char *p, const char *limit)
{
    if (p - s->base < WIDE_SCAN_BYTES)
        s->ahead &= UINT64_MAX << (p - s->base);
    else
        *s = p <= limit ? stops_from(p) : (stops){limit, 0};
}

ALWAYS_INLINE const char *pass_space(const char *p, stops *s, const char *limit)
{
    if (LIKELY((unsigned char)*p > ' '))
        return p;
    p = strict_space(p, limit);
    stops_pass(s, p, limit);
    return p;
}

/* The next stop must be the opening quote. */
ALWAYS_INLINE const char *pass_string(stops *s, const char *limit)
{
    const char *end = stops_take(s, limit) ? stops_take(s, limit) : NULL;
    if (UNLIKELY(!end))
        return NULL;
    if (LIKELY(*end == '"'))
        return end + 1;
    if ((end = strict_special_string(end, limit)))
        stops_pass(s, end, limit);
    return end;
}

ALWAYS_INLINE size_t place_of_item(const char *p)
{
    const uint64_t mixed = load64(p + 8) + 3 * load64(p + 16) + 5 * load64(p + 32);
    return (mixed ^ mixed >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - VALID_ITEM_BITS);
}

/* From an item to the end of the last known one that follows without a gap; or NULL. */
ALWAYS_INLINE const char *pass_known_items(const char *p, const char *limit,
                                           const valid_items *known)
{
    for (const char *end = NULL;; p = end + 1) {
        const size_t place = place_of_item(p), len = known->len[place];
        if (len == 0 || limit - p < (ptrdiff_t)len || memcmp(p, known->start[place], len) != 0)
            return end;
        for (uintptr_t ahead = 2048; ahead < 2048 + 256; ahead += 64)
            __builtin_prefetch((const void *)((uintptr_t)p + ahead), 0, 0);
        if (*(end = p + len) != ',')
            return end;
    }
}

ALWAYS_INLINE void remember_item(valid_items *known, const char *start, size_t len)
{
    if (len < WIDE_SCAN_BYTES || len > UINT16_MAX)
        return;
    const size_t place = place_of_item(start);
    known->start[place] = start;
    known->len[place] = (uint16_t)len;
}

/* A state machine in jumps, so that each step has a branch history of its own. */
const char *strict_value_among(const char *p, const char *limit, size_t max_depth,
                               valid_items *known)
{
    const char *flat_item = NULL; /* the open object, if it is an item and has no container yet */
    char outer_closers[JSON_MAX_DEPTH];
    char closer = 0;
    size_t depth = 0;
    bool special;
    if (UNLIKELY(p > limit))
        return NULL;
    if ((*p | 0x20) != '{')
        return *p == '"' ? strict_string(p + 1, limit, &special) : skip_number_or_word(p, limit);
    stops s = stops_from(p);

open:
    if (UNLIKELY(depth == max_depth || p > limit))
        return NULL;
    flat_item = NULL;
    if (closer == ']' && known && *p == '{') {
        const char *end = pass_known_items(p, limit, known);
        if (end) {
            stops_pass(&s, p = end, limit);
            goto after_value;
        }
        flat_item = p;
    }
    outer_closers[depth++] = closer;
    closer = (char)(*p + 2);
    p = pass_space(p + 1, &s, limit);
    if (*p == closer)
        goto close;
    if (closer == ']') {
        if (is_digit(*p))
            p = pass_space(skip_whole_numbers(p, limit), &s, limit);
        goto value;
    }

key:
    if (UNLIKELY(*p != '"' || !(p = pass_string(&s, limit))))
        return NULL;
    if (UNLIKELY(*p != ':') && *(p = pass_space(p, &s, limit)) != ':')
        return NULL;
    p = pass_space(p + 1, &s, limit);

value:
    if (*p == '"')
        p = pass_string(&s, limit);
    else if ((*p | 0x20) == '{')
        goto open;
    else
        p = p <= limit ? skip_number_or_word(p, limit) : NULL;
    if (UNLIKELY(!p))
        return NULL;

after_value:
    if (*p != ',') {
        if (LIKELY(*p == closer) || *(p = pass_space(p, &s, limit)) == closer)
            goto close;
        if (*p != ',')
            return NULL;
    }
    p = pass_space(p + 1, &s, limit);
    if (closer == ']')
        goto value;
    goto key;

close:
    if (UNLIKELY(p > limit))
        return NULL;
    closer = outer_closers[--depth];
    p++;
    if (depth == 0)
        return p;
    if (flat_item)
        remember_item(known, flat_item, (size_t)(p - flat_item));
    flat_item = NULL;
    goto after_value;
}
