/* Makes spans of the calls of console.timeStamp that have a start, as DevTools does. An end may be
 * given as a name, which means the latest stamp of that name so far. */
#include "resolve/steps.h"
#include "spool/by_name.h"
#include "trace/file_lanes.h"
#include "trace/span_lanes.h"

typedef struct {
    int64_t time; /* UNKNOWN if the end names no stamp */
    uint64_t offset;
} moment;

/* What a record among the names is. A stamp comes before its own ends, so it can name itself. */
typedef enum { USE_AS_STAMP, USE_AS_START, USE_AS_END, USES } name_use;

/* A rank among the names: the stamp's place in its lane, and then the use. */
static uint64_t rank_of(uint64_t index, name_use use)
{
    return index * USES + use;
}

static bool any_end_is_named(trace *t, spool_cursor *stamps)
{
    spool_cursor_open(stamps, &t->spool, LANE_TIME_STAMPS);
    for (const record *r; (r = spool_cursor_next(stamps));)
        if (time_stamp_unpack(r).start.name.len || time_stamp_unpack(r).end.name.len)
            return true;
    return false;
}

static void sort_names(trace *t, spool_cursor *stamps, by_name *names)
{
    uint64_t index = 0;
    spool_cursor_open(stamps, &t->spool, LANE_TIME_STAMPS);
    for (const record *r; (r = spool_cursor_next(stamps)); index++) {
        const time_stamp s = time_stamp_unpack(r);
        by_name_add(names, trace_label_name(t, s.call.label), rank_of(index, USE_AS_STAMP),
                    (record){.order = s.call.offset, .value = s.call.time});
        if (s.start.name.len)
            by_name_add(names, s.start.name, rank_of(index, USE_AS_START), (record){0});
        if (s.end.name.len)
            by_name_add(names, s.end.name, rank_of(index, USE_AS_END), (record){0});
    }
}

/* Writes a record for each named end: its rank as `time`, and its moment as `value` and `order`. */
static void find_named_ends(by_name *names, spool_cursor *c, spool *found)
{
    buffer name = {.pool = c->pool};
    moment latest = {UNKNOWN};
    by_name_open(names, c);
    for (const record *r; (r = spool_cursor_next(c));) {
        if (!str_equal(by_name_name(r), buffer_str(&name)) && buffer_set(&name, by_name_name(r)))
            latest.time = UNKNOWN;
        if (by_name_rank(r) % USES == USE_AS_STAMP)
            latest = (moment){r->value, r->order};
        else
            spool_add(found, 0,
                      &(record){.time = (int64_t)by_name_rank(r),
                                .order = latest.offset,
                                .value = latest.time});
    }
}

static moment moment_of(time_stamp_end end, const mark *call, spool_cursor *named_ends)
{
    const record *found = end.name.len ? spool_cursor_next(named_ends) : NULL;
    return found ? (moment){found->value, found->order} : (moment){end.time, call->offset};
}

/* An end that is not given, or names no stamp, falls on the call itself. On a track, React writes
 * the same thing now as a stamp and now as a measure, so there the two are of one kind. */
static void add_span(trace *t, const time_stamp *stamp, moment start, moment end)
{
    const mark *call = &stamp->call;
    if (end.time != UNKNOWN && start.time == UNKNOWN)
        return;
    start = start.time == UNKNOWN ? (moment){call->time, call->offset} : start;
    end = end.time == UNKNOWN ? (moment){call->time, call->offset} : end;
    const span s = {start.time,
                    max64(0, end.time - start.time),
                    call->offset,
                    call->thread,
                    stamp->has_track ? SPAN_MEASURE : SPAN_TIMER,
                    call->label};
    if (stamp->has_track)
        offer_to_tracks(t, (track_span){s, s.offset}, s.offset, 0);
    add_to_lane(t, LANE_SPANS, span_pack_as_time_stamp(&s));
    note_pair(
        t, (event_pair){s.start, s.dur, s.offset, start.offset, s.thread, true, s.label, NO_TEXT});
    note_pair(t,
              (event_pair){s.start, s.dur, s.offset, end.offset, s.thread, true, s.label, NO_TEXT});
}

bool resolve_time_stamps(trace *t)
{
    pool *p = pool_create(t->job, "merge buffers");
    if (!p)
        return false;
    spool_cursor stamps = {.pool = p}, named_ends = {.pool = p};
    spool found;
    by_name names;
    spool_init(&found, p, t->job->resources->tuning.table_bytes);
    by_name_init(&names, p);
    if (any_end_is_named(t, &stamps)) {
        sort_names(t, &stamps, &names);
        find_named_ends(&names, &named_ends, &found);
    }
    spool_cursor_open(&named_ends, &found, 0);
    spool_cursor_open(&stamps, &t->spool, LANE_TIME_STAMPS);
    for (const record *r; (r = spool_cursor_next(&stamps));) {
        const time_stamp s = time_stamp_unpack(r);
        const moment start = moment_of(s.start, &s.call, &named_ends),
                     end = moment_of(s.end, &s.call, &named_ends);
        if (time_stamp_is_span(&s))
            add_span(t, &s, start, end);
    }
    pool_destroy(p);
    return !job_failed(t->job);
}
