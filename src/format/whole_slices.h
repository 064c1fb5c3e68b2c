/* A binary trace holds a slice or a span as a begin and an end, in any order, and the first pass
 * pairs them in resolve/. It leaves these notes for a second pass, which then gives what Perfetto's
 * JSON export does: one event for a slice, and for a span a b and an e with the same name.
 *
 * Spans then come after the other events, track by track, and so have offsets of their own. Those
 * start at the first_span_offset of the document's facts, and leave gaps. A warning counts without
 * gaps, from first_span_byte. */
#ifndef FORMAT_WHOLE_SLICES_H
#define FORMAT_WHOLE_SLICES_H

#include "spool/spool.h"

typedef struct whole_slices {
    const spool *spool; /* which is settled */
    uint32_t lane, lane_of_scopes;
} whole_slices;

/* JSON has no tracks, so the `scope` of an async event says which one it lies on: one of these
 * words, the length of the track's group, a colon, the group and the name. The first pass over a
 * binary trace gives a state the bare word, and as a b; the lack of a state is an e. */
#define TRACK_SCOPE "track:"
#define STATE_SCOPE "state:"

/* It holds for the spans of that track from that span_offset on. */
static inline record track_scope_pack(uint64_t span_offset, uint64_t track, str scope)
{
    return (record){.time = (int64_t)span_offset,
                    .order = track,
                    .blob = scope.ptr,
                    .blob_len = (uint32_t)scope.len};
}

/* No half uses up more offsets than this. */
enum { SPAN_OFFSETS_PER_HALF = 3 };

/* There is one for each B that has an end, for each E that has no begin, and for each b. */
typedef struct {
    uint64_t offset;             /* of that half */
    int64_t start, dur, cpu_dur; /* dur is UNKNOWN for a b without an end */
    bool is_instant;             /* a pair of no length */
    str args_of_end;
    uint64_t span_offset;
} whole_slice;

static inline record whole_slice_pack(const whole_slice *s)
{
    return (record){.time = (int64_t)s->offset,
                    .dur = s->dur,
                    .order = (uint64_t)s->start,
                    .cpu = s->cpu_dur,
                    .value = (int64_t)s->span_offset,
                    .label = s->is_instant,
                    .blob = s->args_of_end.ptr,
                    .blob_len = (uint32_t)s->args_of_end.len};
}

static inline whole_slice whole_slice_unpack(const record *r)
{
    return (whole_slice){(uint64_t)r->time, (int64_t)r->order, r->dur, r->cpu, r->label,
                         record_blob(r),    (uint64_t)r->value};
}

#endif
