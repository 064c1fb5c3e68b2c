/* A track event while it is being decoded. */
#ifndef FORMAT_PERFETTO_DECODED_H
#define FORMAT_PERFETTO_DECODED_H

#include "format/perfetto/state.h"

typedef struct {
    track_event event;
    uint64_t type, track;
    bool has_track, has_lists; /* the reader's lists of counters and flows are in use */
    bool has_cpu_step;
    uint64_t cpu_step;     /* the first of the extra counters' values */
    const char *first_arg; /* or NULL */

    double value;
    clock_time time;
    str legacy;
    int64_t pid, tid; /* that it asks for; or UNKNOWN */
} decoded;

static inline str valid_text(buffer *scratch, str bytes)
{
    scratch->len = 0;
    add_valid_text(scratch, bytes);
    return buffer_str(scratch);
}

ALWAYS_INLINE bool perfetto_is_of_profile(const track_event *e)
{
    return (str_is(e->name, "Profile") || str_is(e->name, "ProfileChunk")) &&
           str_is(e->categories, "disabled-by-default-v8.cpu_profiler");
}

/* legacy_event.c. Takes in what `legacy` says. False if that is damaged. */
bool perfetto_decode_legacy(perfetto_reader *r, decoded *d);

/* event_owner.c */
void perfetto_look_up_defaults(perfetto_reader *r, sequence *s);
track perfetto_find_track(perfetto_reader *r, const decoded *d);

#endif
