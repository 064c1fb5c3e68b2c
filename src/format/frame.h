/* A function's name and place, and the one way in which those are packed into the key of a dict. */
#ifndef FORMAT_FRAME_H
#define FORMAT_FRAME_H

#include "base/dict.h"

/* The names that V8 gives to what is no named function, and the one for a node that is missing. */
#define UNNAMED_NAME "(unnamed)" /* for a slice, where a picture cannot leave a blank */
#define ANONYMOUS_NAME "(anonymous)"
#define ROOT_NAME "(root)"
#define IDLE_NAME "(idle)"
#define PROGRAM_NAME "(program)"
#define GC_NAME "(garbage collector)"
#define UNKNOWN_NAME "(unknown)"

/* What frames without a script are grouped under, unless they are one of V8's states. */
#define NATIVE_NAME "(native)"

typedef struct {
    str name, url;
    uint32_t line, column; /* from 1; 0 is unknown */
} call_frame;

static inline dict_key frame_to_key(call_frame frame)
{
    return (dict_key){frame.name, frame.url, (uint64_t)frame.line << 32 | frame.column};
}

static inline call_frame frame_from_key(dict_key key)
{
    return (call_frame){key.a, key.b, (uint32_t)(key.tag >> 32), (uint32_t)key.tag};
}

/* By name, URL, line and column. */
static inline int frame_compare(dict_key a, dict_key b)
{
    const int by_name = str_compare(a.a, b.a), by_url = by_name ? by_name : str_compare(a.b, b.b);
    return by_url ? by_url : ORDER_OF(a.tag, b.tag);
}

/* Whether the name is that of one of V8's states, such as (idle), rather than of a function. */
static inline bool names_a_state(str name)
{
    return str_starts(name, "(") && !str_is(name, ANONYMOUS_NAME);
}

#endif
