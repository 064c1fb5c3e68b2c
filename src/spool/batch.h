/* Records on their way to the spool. Each parsing thread sorts and packs its own, so the spool
 * itself only copies bytes. */
#ifndef SPOOL_BATCH_H
#define SPOOL_BATCH_H

#include "base/vec.h"
#include "spool/record.h"

/* Start from batch_init(). */
typedef struct {
    pool *pool;
    VEC(record) records;
    VEC(uint32_t) lanes; /* of each record */
    buffer blobs;
    VEC(uint32_t) lane_sizes; /* by lane */
    VEC(uint32_t) used_lanes;
    VEC(uint32_t) sorted;

    /* May be NULL. Names a second lane for a lane's top-level records, or gives 0. Those are the
     * records that end after all before them, and they alone cover the same time as all do. If most
     * records are top-level, as in a shuffled file, copying saves nothing and that lane is given
     * up. */
    uint32_t (*top_level_lane_of)(uint32_t lane);
} batch;

/* A segment ends with the record that takes it past this. A merge holds one of each run. */
enum { SEGMENT_BYTES = 16 << 10 };

/* Packed output is a series of these, each followed by its records. */
typedef struct {
    uint32_t lane, bytes;
    int64_t last_time, last_dur;
    uint64_t last_order;
    uint32_t count;     /* 0 gives the lane up */
    uint32_t continues; /* it is known to follow the lane's segment before it */
} segment_header;

void batch_init(batch *b, pool *p);

bool batch_open_lane(batch *b, uint32_t lane);

/* Copies the record and its blob. */
ALWAYS_INLINE bool batch_add(batch *b, uint32_t lane, const record *r)
{
    if (UNLIKELY(lane >= b->lane_sizes.count || b->lane_sizes.items[lane] == 0) &&
        !batch_open_lane(b, lane))
        return false;
    if (!VEC_RESERVE(b->pool, b->records, b->records.count + 1) ||
        !VEC_RESERVE(b->pool, b->lanes, b->lanes.count + 1) ||
        (r->blob_len && !buffer_add(&b->blobs, r->blob, r->blob_len)))
        return false;
    b->records.items[b->records.count++] = *r;
    b->lanes.items[b->lanes.count++] = lane;
    b->lane_sizes.items[lane]++;
    return true;
}

/* Appends sorted segments to `out`, and empties the batch. */
bool batch_pack(batch *b, buffer *out);

typedef bool segment_visitor(void *state, const segment_header *header, str records);

/* The same, but hands over each segment as it is made, so that only one is in `scratch`. */
bool batch_pack_each(batch *b, buffer *scratch, segment_visitor *take, void *state);

/* Frees the memory of an empty batch, which can then be used again. */
void batch_shrink(batch *b);

#endif
