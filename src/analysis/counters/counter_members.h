/* Walks the values of one counter event, which are the members of its args that hold numbers. */
#ifndef ANALYSIS_COUNTERS_COUNTER_MEMBERS_H
#define ANALYSIS_COUNTERS_COUNTER_MEMBERS_H

#include "trace/counter_lanes.h"
#include "json/number.h"
#include "json/string.h"
#include "json/walk.h"

typedef struct {
    json_walk walk;
    bool is_empty;
    double value; /* of the current member */
} counter_members;

/* A string may hold a number too, but only as JSON spells one: "0x10" is more likely a name. */
static inline bool counter_value(str text, double *value)
{
    if (text.len - 1 < SCAN_BYTES - 1 && scan_digits(text.ptr) == text.len) {
        *value = (double)digits_value(text.ptr, text.len);
        return true;
    }
    return text.len && strict_number(text.ptr, str_end(text)) == str_end(text) &&
           json_double(text, value);
}

static inline counter_members counter_members_of(const counter_event *e)
{
    counter_members m = {json_walk_over(e->args)};
    m.is_empty = e->is_of_page && !json_walk_into(&m.walk, "data");
    return m;
}

/* Moves to the first member, or to the next. False past the last. */
ALWAYS_INLINE bool counter_members_next(counter_members *m)
{
    while (!m->is_empty && json_walk_member(&m->walk))
        if (counter_value(json_walk_value(&m->walk), &m->value))
            return true;
    return false;
}

/* It may lie in `scratch`. */
static inline str counter_member_key(const counter_members *m, buffer *scratch)
{
    return json_text(m->walk.key, scratch);
}

#endif
