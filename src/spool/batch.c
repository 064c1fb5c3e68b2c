#include "spool/batch.h"

#include "base/sort.h"

/* How many records tell whether a lane is badly out of order. */
enum { PROBED_RECORDS = 32 };

void batch_init(batch *b, pool *p)
{
    *b = (batch){.pool = p, .blobs.pool = p};
}

bool batch_open_lane(batch *b, uint32_t lane)
{
    return !job_failed(pool_job(b->pool)) && VEC_COVER(b->pool, b->lane_sizes, lane) &&
           VEC_PUSH(b->pool, b->used_lanes, lane);
}

ALWAYS_INLINE bool index_before(const uint32_t *a, const uint32_t *b, const void *records)
{
    return record_before((const record *)records + *a, (const record *)records + *b);
}

DEFINE_SORT(sort_indexes, uint32_t, index_before)

/* A counting sort. It leaves in lane_sizes where each lane's indexes end, and returns the length
 * of the longest blob. */
static size_t group_by_lane(batch *b)
{
    uint32_t start = 0;
    for (size_t i = 0; i < b->used_lanes.count; i++) {
        uint32_t *size = &b->lane_sizes.items[b->used_lanes.items[i]];
        const uint32_t next_start = start + *size;
        *size = start;
        start = next_start;
    }
    const char *blob = buffer_str(&b->blobs).ptr;
    size_t longest = 0;
    for (uint32_t i = 0; i < b->records.count; i++) {
        b->sorted.items[b->lane_sizes.items[b->lanes.items[i]]++] = i;
        b->records.items[i].blob = blob;
        blob += b->records.items[i].blob_len;
        longest = max_size(longest, b->records.items[i].blob_len);
    }
    return longest;
}

/* Deals the indexes into as many buckets of time as there are records. That leaves the sort proper
 * little to do, and unlike it has no branches to mispredict. `scratch` has twice their room. */
static void deal_by_time(const record *records, uint32_t *indexes, size_t count, uint32_t *scratch)
{
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        least = min64(least, records[indexes[i]].time);
        most = max64(most, records[indexes[i]].time);
    }
    unsigned shift = 0;
    while (((uint64_t)most - (uint64_t)least) >> shift >= count - 1)
        shift++;
    uint32_t *starts = memset(scratch + count, 0, count * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[(((uint64_t)records[indexes[i]].time - (uint64_t)least) >> shift) + 1]++;
    for (size_t bucket = 1; bucket < count; bucket++)
        starts[bucket] += starts[bucket - 1];
    for (size_t i = 0; i < count; i++)
        scratch[starts[((uint64_t)records[indexes[i]].time - (uint64_t)least) >> shift]++] =
            indexes[i];
    memcpy(indexes, scratch, count * sizeof *indexes);
}

static void sort_lane(const record *records, uint32_t *indexes, size_t count, uint32_t *scratch)
{
    size_t steps_back = 0;
    for (size_t i = 1; i < min_size(count, PROBED_RECORDS); i++)
        steps_back += records[indexes[i]].time < records[indexes[i - 1]].time;
    if (steps_back > PROBED_RECORDS / 4)
        deal_by_time(records, indexes, count, scratch);
    sort_indexes(indexes, count, scratch, records);
}

typedef struct {
    const batch *batch;
    buffer *out;
    segment_visitor *take; /* NULL leaves the segments in `out` */
    void *state;
    size_t segment_room; /* enough for any one segment and its header */
} packer;

/* The records are in place already, after the room for the header. */
static bool finish_segment(const packer *p, const segment_header *header)
{
    char *start = p->out->bytes + p->out->len;
    if (p->take)
        return p->take(p->state, header, (str){start + sizeof *header, header->bytes});
    memcpy(start, header, sizeof *header);
    p->out->len += sizeof *header + header->bytes;
    return true;
}

static bool pack_lane(const packer *p, uint32_t lane, const uint32_t *indexes, size_t count)
{
    const record *records = p->batch->records.items;
    for (size_t i = 0; i < count;) {
        segment_header header = {.lane = lane, .continues = i > 0};
        char *const room = buffer_room(p->out, p->segment_room);
        if (!room)
            return false;
        char *const start = room + sizeof header, *to = start;
        const size_t first = i;
        const record *r = &(record){0};
        for (; i < count && to - start < SEGMENT_BYTES; i++) {
            const record *previous = r;
            r = &records[indexes[i]];
            to = record_pack(to, r, previous->time, previous->order);
        }
        header.count = (uint32_t)(i - first);
        header.bytes = (uint32_t)(to - start);
        header.last_time = r->time;
        header.last_dur = r->dur;
        header.last_order = r->order;
        if (!finish_segment(p, &header))
            return false;
    }
    return true;
}

/* Overwrites `indexes`. */
static bool pack_top_level(const packer *p, uint32_t lane, uint32_t *indexes, size_t count)
{
    size_t kept = 0;
    int64_t covered = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        const record *r = &p->batch->records.items[indexes[i]];
        indexes[kept] = indexes[i];
        kept += r->time + r->dur > covered;
        covered = max64(covered, r->time + r->dur);
    }
    if (kept < 2 * PROBED_RECORDS || kept < count - count / 4)
        return pack_lane(p, lane, indexes, kept);
    const segment_header given_up = {.lane = lane};
    return buffer_room(p->out, sizeof given_up) && finish_segment(p, &given_up);
}

static bool pack(batch *b, buffer *out, segment_visitor *take, void *state)
{
    const size_t count = b->records.count;
    if (job_failed(pool_job(b->pool)))
        return false;
    if (count == 0)
        return true;
    if (!VEC_RESERVE(b->pool, b->sorted, 3 * count))
        return false;
    const size_t longest_blob = group_by_lane(b);
    const size_t most_bytes = min_size(count * RECORD_PACKED_MAX + b->blobs.len,
                                       SEGMENT_BYTES + RECORD_PACKED_MAX + longest_blob);
    const packer p = {b, out, take, state, sizeof(segment_header) + most_bytes};
    bool ok = true;
    for (size_t i = 0, start = 0; i < b->used_lanes.count; i++) {
        const uint32_t lane = b->used_lanes.items[i], end = b->lane_sizes.items[lane];
        const uint32_t top_level = b->top_level_lane_of ? b->top_level_lane_of(lane) : 0;
        uint32_t *indexes = b->sorted.items + start;
        sort_lane(b->records.items, indexes, end - start, b->sorted.items + count);
        ok = ok && pack_lane(&p, lane, indexes, end - start) &&
             (!top_level || pack_top_level(&p, top_level, indexes, end - start));
        b->lane_sizes.items[lane] = 0;
        start = end;
    }
    b->records.count = b->lanes.count = b->used_lanes.count = b->blobs.len = 0;
    return ok;
}

bool batch_pack(batch *b, buffer *out)
{
    return pack(b, out, NULL, NULL);
}

bool batch_pack_each(batch *b, buffer *scratch, segment_visitor *take, void *state)
{
    return pack(b, scratch, take, state);
}

void batch_shrink(batch *b)
{
    pool_free(b->pool, b->records.items);
    pool_free(b->pool, b->lanes.items);
    pool_free(b->pool, b->blobs.bytes);
    pool_free(b->pool, b->lane_sizes.items);
    pool_free(b->pool, b->used_lanes.items);
    pool_free(b->pool, b->sorted.items);
    *b = (batch){.pool = b->pool, .blobs.pool = b->pool, .top_level_lane_of = b->top_level_lane_of};
}
