/* Parses one Trace Event object. This is the hottest code in the program. */
#ifndef FORMAT_EVENT_H
#define FORMAT_EVENT_H

#include "format/model.h"
#include "json/number.h"

/* As the functions of json/strict.h. Escaped text is decoded into `scratch`. */
const char *event_parse(const char *p, const char *limit, size_t max_depth, event *e,
                        buffer *scratch);

/* Whether the object has what an event cannot do without. */
ALWAYS_INLINE bool event_is_whole(const event *e)
{
    return event_has(e, FIELD_PH) && e->fields[FIELD_PH].len &&
           (event_has(e, FIELD_TS) || e->fields[FIELD_PH].ptr[0] == 'M');
}

bool event_read_any_times(event *e, warning_set *warnings);

/* Up to this many digits of microseconds, two times and their sum are within the limits. */
enum { SAFE_TIME_DIGITS = 15 };

/* Fills in the phase and times of a whole event. False means that it must be left out. */
ALWAYS_INLINE bool event_read_times(event *e, warning_set *warnings)
{
    const str ts = e->fields[FIELD_TS], dur = e->fields[FIELD_DUR];
    if (UNLIKELY(!e->plain_times || !event_has(e, FIELD_TS) || !event_has(e, FIELD_PH) ||
                 (ts.len | dur.len) > SAFE_TIME_DIGITS))
        return event_read_any_times(e, warnings);
    e->phase = e->fields[FIELD_PH].ptr[0];
    e->ts = digits_value(ts.ptr, ts.len) * US;
    e->dur = event_has(e, FIELD_DUR) ? digits_value(dur.ptr, dur.len) * US : UNKNOWN;
    return true;
}

/* Of FIELD_TTS or FIELD_TDUR. UNKNOWN if the field is absent or no time. */
ALWAYS_INLINE int64_t event_time(const event *e, event_field field)
{
    int64_t ns;
    if (!event_has(e, field))
        return !e->has_binary_times ? UNKNOWN : field == FIELD_TTS ? e->cpu_ts : e->cpu_dur;
    if (LIKELY(e->plain_times && e->fields[field].len <= SAFE_TIME_DIGITS))
        return digits_value(e->fields[field].ptr, e->fields[field].len) * US;
    return json_micros(e->fields[field], &ns) ? ns : UNKNOWN;
}

#endif
