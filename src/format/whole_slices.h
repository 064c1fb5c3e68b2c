/* A binary trace holds a slice as a begin and an end, in any order, and the first pass pairs them
 * in resolve/. It leaves these notes for a second pass, which then gives one event for each pair,
 * as Perfetto's JSON export does. */
#ifndef FORMAT_WHOLE_SLICES_H
#define FORMAT_WHOLE_SLICES_H

#include "spool/spool.h"

typedef struct whole_slices {
    const spool *spool; /* which is settled */
    uint32_t lane;
} whole_slices;

/* There is one for each begin that has an end, and for each end that has no begin. */
typedef struct {
    uint64_t offset; /* of that half */
    int64_t start, dur, cpu_dur;
    bool is_instant; /* a pair of no length */
    str args_of_end;
} whole_slice;

static inline record whole_slice_pack(const whole_slice *s)
{
    return (record){.time = (int64_t)s->offset,
                    .dur = s->dur,
                    .order = (uint64_t)s->start,
                    .cpu = s->cpu_dur,
                    .label = s->is_instant,
                    .blob = s->args_of_end.ptr,
                    .blob_len = (uint32_t)s->args_of_end.len};
}

static inline whole_slice whole_slice_unpack(const record *r)
{
    return (whole_slice){(uint64_t)r->time, (int64_t)r->order, r->dur, r->cpu,
                         r->label,          record_blob(r)};
}

#endif
