/* Makes spans of the calls of console.timeStamp that have a start, as DevTools does. */
#include "trace/trace.h"

typedef struct {
    int64_t time;
    uint64_t offset;
    bool known;
} moment;

typedef VEC(moment) moments_by_label;

static moment moment_of(const moments_by_label *latest, time_stamp_end end, const record *stamp)
{
    if (end.label == NO_ID)
        return (moment){end.time, stamp->order, end.time != UNKNOWN};
    return (size_t)end.label < latest->count ? latest->items[end.label] : (moment){0};
}

/* An end that names no stamp falls on the call itself. */
static bool add_span(trace *t, const moments_by_label *latest, const record *stamp)
{
    time_stamp_ends ends;
    memcpy(&ends, stamp->blob, sizeof ends);
    const moment call = {stamp->time, stamp->order, true};
    moment start = moment_of(latest, ends.start, stamp), end = moment_of(latest, ends.end, stamp);
    if (end.known && !start.known)
        return true;
    start = start.known ? start : call;
    end = end.known ? end : call;
    const record span = {.time = start.time,
                         .dur = max64(0, end.time - start.time),
                         .order = half_order(stamp->order, false),
                         .value = SPAN_TIMER,
                         .label = stamp->label,
                         .thread = stamp->thread};
    return spool_add(&t->spool, LANE_SPANS, &span) &&
           trace_note_pair(t, PAIR_OF_STAMPS, span.thread, &span, start.offset) &&
           trace_note_pair(t, PAIR_OF_STAMPS, span.thread, &span, end.offset);
}

bool trace_resolve_time_stamps(trace *t)
{
    spool_cursor stamps = {.pool = pool_create(t->job, "distinct names")};
    moments_by_label latest = {0};
    bool ok = spool_cursor_open(&stamps, &t->spool, LANE_TIME_STAMPS);
    for (const record *stamp; ok && (stamp = spool_cursor_next(&stamps));) {
        if (!(ok = VEC_COVER(stamps.pool, latest, stamp->label)))
            break;
        latest.items[stamp->label] = (moment){stamp->time, stamp->order, true};
        ok = stamp->blob_len == 0 || add_span(t, &latest, stamp);
    }
    pool_destroy(stamps.pool);
    return ok;
}
