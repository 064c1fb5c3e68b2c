/* Straight-line parsers for the two key orders that nearly all large traces have.
 *
 * Each accepts only the plainest text. It returns where it stopped, for the general parser to go on
 * from if that is a comma; or NULL, and then the general parser starts afresh. */
#ifndef FORMAT_JSON_EVENT_LAYOUTS_H
#define FORMAT_JSON_EVENT_LAYOUTS_H

#include "format/model.h"
#include "json/strict.h"

typedef struct {
    const char *limit;
    size_t max_depth;
    event *event;
    uint32_t present;
} layout_state;

ALWAYS_INLINE const char *layout_keep(layout_state *s, event_field field, const char *start,
                                      size_t len)
{
    if (field != FIELD_COUNT) {
        s->present |= 1u << field;
        s->event->fields[field].ptr = start;
        s->event->fields[field].len = len;
    }
    return start + len;
}

/* A scan cannot start before the last one's result is there. Going by the length that the field had
 * in the last event, and checking it on the side, lets the processor overlap them. The asm keeps
 * the compiler from using the scanned length after all. */
ALWAYS_INLINE size_t layout_predict(size_t actual, size_t predicted)
{
    size_t difference = actual ^ predicted;
    __asm__("" : "+r"(difference));
    if (LIKELY(difference == 0))
        return predicted;
    __asm__ volatile("");
    return actual;
}

/* What follows the digits is checked by the next key. */
ALWAYS_INLINE const char *layout_number(const char *p, layout_state *s, event_field field)
{
    size_t digits = scan_digits(p);
    if (field != FIELD_DUR && field != FIELD_TDUR && field != FIELD_TTS) /* these vary too much */
        digits = layout_predict(digits, s->event->fields[field].len);
    if (UNLIKELY(p > s->limit || digits == 0 || ((*p == '0') & (digits > 1))))
        return NULL;
    return layout_keep(s, field, p, digits);
}

ALWAYS_INLINE const char *layout_string(const char *p, layout_state *s, event_field field)
{
    const char *end = strict_plain_string(p, s->limit);
    return LIKELY(end) ? layout_keep(s, field, p, (size_t)(end - p)) + 1 : NULL;
}

ALWAYS_INLINE const char *layout_letter(const char *p, layout_state *s, event_field field)
{
    return LIKELY((unsigned)((*p | 0x20) - 'a') < 26 && p[1] == '"')
               ? layout_keep(s, field, p, 1) + 1
               : NULL;
}

ALWAYS_INLINE const char *layout_json(const char *p, layout_state *s, event_field field)
{
    const char *end = memcmp(p, "{}", 2) == 0 ? p + 2
                                              : strict_value_among(p, s->limit, s->max_depth - 1,
                                                                   s->event->known_items);
    return LIKELY(end) ? layout_keep(s, field, p, (size_t)(end - p)) : NULL;
}

ALWAYS_INLINE const char *layout_id(const char *p, layout_state *s, event_field field)
{
    return *p == '"' ? layout_string(p + 1, s, field) : layout_number(p, s, field);
}

/* From the end of a value in indented text to the next key, or to the closing brace. */
ALWAYS_INLINE const char *layout_pass_space(const char *p, const layout_state *s)
{
    if (UNLIKELY(!p || p > s->limit))
        return NULL;
    if (*p != ',') {
        p += scan_spaces(p);
        return *p == '}' ? p : NULL;
    }
    s->event->indent = layout_predict(scan_spaces(p + 1), s->event->indent);
    p += 1 + s->event->indent;
    return *p == '"' ? p : NULL;
}

#define TAKE_IF(opening, take, field, then)                                                        \
    if (bytes_match(p, opening, sizeof(opening) - 1) &&                                            \
        UNLIKELY(!(p = then(take(p + sizeof(opening) - 1, s, field), s))))                         \
        return NULL;
#define AS_IT_IS(p, s) (p)
#define COMPACT(before, key, quote, take, field)                                                   \
    TAKE_IF(before "\"" key "\":" quote, take, field, AS_IT_IS)
#define SPACED(before, key, quote, take, field)                                                    \
    TAKE_IF("\"" key "\": " quote, take, field, layout_pass_space)

/* Chrome sorts its keys. FIELD_COUNT stands for a member that is not kept. */
/* clang-format off */
#define CHROME_MEMBERS(MEMBER) \
    MEMBER("{", "args", "", layout_json, FIELD_ARGS) \
    MEMBER(",", "bp", "\"", layout_letter, FIELD_COUNT) \
    MEMBER(",", "cat", "\"", layout_string, FIELD_CAT) \
    MEMBER(",", "dur", "", layout_number, FIELD_DUR) \
    MEMBER(",", "id", "", layout_id, FIELD_ID) \
    MEMBER(",", "id2", "", layout_json, FIELD_ID2) \
    MEMBER(",", "name", "\"", layout_string, FIELD_NAME) \
    MEMBER(",", "ph", "\"", layout_letter, FIELD_PH) \
    MEMBER(",", "pid", "", layout_number, FIELD_PID) \
    MEMBER(",", "s", "\"", layout_letter, FIELD_COUNT) \
    MEMBER(",", "tdur", "", layout_number, FIELD_TDUR) \
    MEMBER(",", "tid", "", layout_number, FIELD_TID) \
    MEMBER(",", "ts", "", layout_number, FIELD_TS) \
    MEMBER(",", "tts", "", layout_number, FIELD_TTS)

/* Older Chrome and clang have most of this order too. */
#define NODE_MEMBERS(MEMBER) \
    MEMBER("{", "pid", "", layout_number, FIELD_PID) \
    MEMBER(",", "tid", "", layout_number, FIELD_TID) \
    MEMBER(",", "ts", "", layout_number, FIELD_TS) \
    MEMBER(",", "tts", "", layout_number, FIELD_TTS) \
    MEMBER(",", "ph", "\"", layout_letter, FIELD_PH) \
    MEMBER(",", "cat", "\"", layout_string, FIELD_CAT) \
    MEMBER(",", "name", "\"", layout_string, FIELD_NAME) \
    MEMBER(",", "dur", "", layout_number, FIELD_DUR) \
    MEMBER(",", "tdur", "", layout_number, FIELD_TDUR) \
    MEMBER(",", "id", "", layout_id, FIELD_ID) \
    MEMBER(",", "id2", "", layout_json, FIELD_ID2) \
    MEMBER(",", "args", "", layout_json, FIELD_ARGS)
/* clang-format on */

/* From the opening brace. */
ALWAYS_INLINE const char *layout_parse(const char *p, layout_state *s)
{
    if (LIKELY(p[2] == 'a')) {
        CHROME_MEMBERS(COMPACT)
        return p;
    }
    if (p[1] == '"') {
        NODE_MEMBERS(COMPACT)
        return p;
    }
    p += 1 + scan_spaces(p + 1);
    if (p[1] == 'a') {
        CHROME_MEMBERS(SPACED)
    } else {
        NODE_MEMBERS(SPACED)
    }
    return *p == '}' ? p : NULL;
}

#endif
