#include "format/event.h"

#include "format/json/event_layouts.h"
#include "json/number.h"
#include "json/string.h"
#include "json/walk.h"

/* Fields that are present but hold nothing usable keep their bit only if this says so: a ts of
 * null is a bad time, while a name of null is no name. */
ALWAYS_INLINE bool keeps_unusable(event_field field)
{
    return field == FIELD_TS || field == FIELD_DUR;
}

typedef struct {
    const char *limit;
    size_t max_depth;
    uint32_t present;
    bool special;
} parse_state;

/* From just after a key to just after its value. Inlined once for each key, so that the processor
 * learns what follows which. */
ALWAYS_INLINE const char *take_scalar(const char *p, parse_state *s, event *e, event_field field)
{
    if (UNLIKELY(!(p = strict_colon(p, s->limit))))
        return NULL;
    const char *end;
    s->present |= 1u << field;
    if (*p == '"') {
        end = strict_string(p + 1, s->limit, &s->special);
        e->fields[field] = (str){p + 1, (uintptr_t)end - (uintptr_t)p - 2};
        return end;
    }
    if (LIKELY(*p <= '9')) {
        end = strict_number(p, s->limit);
    } else {
        end = strict_value(p, s->limit, s->max_depth);
        if (!keeps_unusable(field))
            s->present &= ~(1u << field);
    }
    e->fields[field] = (str){p, (uintptr_t)end - (uintptr_t)p};
    return end;
}

ALWAYS_INLINE const char *take_json(const char *p, parse_state *s, event *e, event_field field)
{
    if (UNLIKELY(!(p = strict_colon(p, s->limit))))
        return NULL;
    const char *end = p[0] == '{' && p[1] == '}' ? p + 2 : strict_value(p, s->limit, s->max_depth);
    s->present |= 1u << field;
    e->fields[field] = (str){p, (uintptr_t)end - (uintptr_t)p};
    return end;
}

ALWAYS_INLINE const char *skip_member(const char *p, const parse_state *s)
{
    bool special;
    if (!(p = strict_string(p + 1, s->limit, &special)) || !(p = strict_colon(p, s->limit)))
        return NULL;
    return *p == '"' ? strict_string(p + 1, s->limit, &special)
                     : strict_value(p, s->limit, s->max_depth);
}

#define TAKE_IF_KEY(key, take, field)                                                              \
    if (STRICT_KEY_IS(p, key))                                                                     \
    return take(p + STRICT_KEY_LEN(key), s, e, field)

ALWAYS_INLINE const char *take_member(const char *p, parse_state *s, event *e)
{
    switch (p[1]) {
    case 'a':
        TAKE_IF_KEY("args", take_json, FIELD_ARGS);
        break;
    case 'c':
        TAKE_IF_KEY("cat", take_scalar, FIELD_CAT);
        break;
    case 'd':
        TAKE_IF_KEY("dur", take_scalar, FIELD_DUR);
        break;
    case 'i':
        TAKE_IF_KEY("id", take_scalar, FIELD_ID);
        TAKE_IF_KEY("id2", take_json, FIELD_ID2);
        break;
    case 'n':
        TAKE_IF_KEY("name", take_scalar, FIELD_NAME);
        break;
    case 'p':
        TAKE_IF_KEY("ph", take_scalar, FIELD_PH);
        TAKE_IF_KEY("pid", take_scalar, FIELD_PID);
        break;
    case 's':
        TAKE_IF_KEY("scope", take_scalar, FIELD_SCOPE);
        TAKE_IF_KEY("sf", take_scalar, FIELD_STACK_FRAME);
        break;
    case 't':
        TAKE_IF_KEY("tid", take_scalar, FIELD_TID);
        TAKE_IF_KEY("ts", take_scalar, FIELD_TS);
        TAKE_IF_KEY("tts", take_scalar, FIELD_TTS);
        TAKE_IF_KEY("tdur", take_scalar, FIELD_TDUR);
        break;
    default:
        break;
    }
    return *p == '"' ? skip_member(p, s) : NULL;
}

NEVER_INLINE static bool decode_fields(event *e, buffer *scratch)
{
    size_t total = 0;
    for (int field = 0; field < FIELD_ID2; field++)
        total += event_text(e, (event_field)field).len + 1;
    scratch->len = 0;
    char *to = buffer_room(scratch, total);
    for (int field = 0; to && field < FIELD_ID2; field++) {
        const str raw = event_text(e, (event_field)field);
        if (json_has_escapes(raw)) {
            e->fields[field] = (str){to, json_decode(raw, to)};
            to += e->fields[field].len;
            *to++ = '\0';
        }
    }
    return to != NULL;
}

/* From the end of a member, or from the opening brace if there was none, to the closing brace. */
NEVER_INLINE static const char *parse_any_order(const char *p, parse_state s, event *e,
                                                buffer *scratch)
{
    for (bool first = *p == '{';; first = false) {
        if (first || UNLIKELY(p[0] != ',' || p[1] != '"')) {
            p = strict_space(p + first, s.limit);
            if (*p == '}')
                break;
            if (!first && (*p != ',' || *(p = strict_space(p + 1, s.limit)) != '"'))
                return NULL;
        } else {
            p++;
        }
        if (UNLIKELY(p > s.limit || !(p = take_member(p, &s, e))))
            return NULL;
    }
    e->present = s.present;
    return s.special && !decode_fields(e, scratch) ? NULL : p;
}

const char *event_parse(const char *start, const char *limit, size_t max_depth, event *e,
                        buffer *scratch)
{
    layout_state usual = {limit, max_depth, e, 0};
    if (UNLIKELY(*start != '{'))
        return NULL;
    const char *p = layout_parse(start, &usual);
    e->present = usual.present;
    e->plain_times = p && *p == '}';
    if (UNLIKELY(!e->plain_times)) {
        const bool goes_on = p && *p == ',' && p <= limit;
        p = parse_any_order(goes_on ? p : start,
                            (parse_state){limit, max_depth - 1, goes_on ? usual.present : 0, false},
                            e, scratch);
    }
    if (UNLIKELY(!p || ++p > limit))
        return NULL;
    e->json = str_between(start, p);
    return p;
}

bool event_read_any_times(event *e, warning_set *warnings)
{
    e->phase = event_text(e, FIELD_PH).ptr[0];
    e->dur = UNKNOWN;
    if (UNLIKELY(!json_micros(event_text(e, FIELD_TS), &e->ts))) {
        e->ts = UNKNOWN;
        if (e->phase != 'M')
            warning_add(warnings, WARN_BAD_TIME, e->offset);
        return e->phase == 'M';
    }
    if (!event_has(e, FIELD_DUR))
        return true;
    if (UNLIKELY(!json_micros(e->fields[FIELD_DUR], &e->dur) || e->ts + e->dur >= TIME_LIMIT)) {
        e->dur = UNKNOWN;
        if (e->phase == 'X')
            warning_add(warnings, WARN_BAD_TIME, e->offset);
    }
    return true;
}

str event_pid(const event *e)
{
    static const char zero[PADDING] = "0";
    return event_has(e, FIELD_PID) ? e->fields[FIELD_PID] : (str){zero, 1};
}

str event_tid(const event *e)
{
    return event_has(e, FIELD_TID) ? e->fields[FIELD_TID] : event_pid(e);
}

str event_id(const event *e, bool *local)
{
    *local = false;
    json_walk w = json_walk_over(event_text(e, FIELD_ID2));
    while (json_walk_member(&w)) {
        *local = json_walk_key_is(&w, "local");
        const bool is_id = *local || json_walk_key_is(&w, "global");
        const str value = json_walk_value(&w);
        if (is_id)
            return value;
    }
    return event_text(e, FIELD_ID);
}
