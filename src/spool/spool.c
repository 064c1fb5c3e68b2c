#include "spool/spool.h"

/* One item of a lane's list of finished runs. */
typedef struct {
    segment_link first;
    uint64_t older;
} run_entry;

void spool_init(spool *s, pool *p, size_t memory_cap)
{
    *s = (spool){.pool = p, .packed.pool = p};
    store_init(&s->store, p, memory_cap);
    batch_init(&s->pending, p);
}

/* Writing */

static bool extends_run(const spool_lane *lane, str records)
{
    record first = {0};
    record_unpack(records.ptr, &first);
    /* The lane does not keep its last key, so a tie that keys would decide starts a new run. */
    if (first.key_len && first.time == lane->last_time && first.dur == lane->last_dur)
        return false;
    return !record_before(
        &first,
        &(record){.time = lane->last_time, .dur = lane->last_dur, .order = lane->last_order});
}

static bool finish_run(spool *s, spool_lane *lane)
{
    const run_entry entry = {lane->newest_run.first, lane->older_runs};
    lane->older_runs = store_size(&s->store);
    lane->newest_run = (chain){0};
    return store_append(&s->store, &entry, sizeof entry);
}

static bool add_segment(spool *s, spool_lane *lane, const segment_header *header, str records)
{
    lane->given_up |= header->count == 0;
    if (lane->given_up)
        return true;
    const bool has_run = lane->newest_run.first.size > 0;
    if (!has_run || !(header->continues || extends_run(lane, records))) {
        if (has_run && !finish_run(s, lane))
            return false;
        lane->run_count++;
    }
    lane->record_count += header->count;
    lane->last_time = header->last_time;
    lane->last_dur = header->last_dur;
    lane->last_order = header->last_order;
    return chain_append(&lane->newest_run, &s->store, records);
}

static str take_segment(str *packed, segment_header *header)
{
    memcpy(header, packed->ptr, sizeof *header);
    const str records = {packed->ptr + sizeof *header, header->bytes};
    *packed = str_from(*packed, sizeof *header + header->bytes);
    return records;
}

bool spool_add_packed(spool *s, str packed)
{
    while (packed.len) {
        segment_header header;
        const str records = take_segment(&packed, &header);
        if (!VEC_COVER(s->pool, s->lanes, header.lane) ||
            !add_segment(s, &s->lanes.items[header.lane], &header, records))
            return false;
    }
    return true;
}

static bool pack_pending(spool *s)
{
    s->packed.len = 0;
    return batch_pack(&s->pending, &s->packed);
}

static bool pending_is_full(const spool *s)
{
    const size_t most = pool_job(s->pool)->resources->tuning.sort_records;
    return s->pending.records.count >= most || s->pending.blobs.len >= most * 64;
}

bool spool_flush(spool *s)
{
    return s->pending.records.count == 0 ||
           (pack_pending(s) && spool_add_packed(s, buffer_str(&s->packed)));
}

bool spool_add(spool *s, uint32_t lane, const record *r)
{
    return batch_add(&s->pending, lane, r) && (!pending_is_full(s) || spool_flush(s));
}

/* Reading */

ALWAYS_INLINE bool reader_advance(run_reader *r, const store *from)
{
    if (r->at == r->end) {
        const str records = chain_read(from, &r->next, &r->segment);
        if (records.len == 0)
            return false;
        r->at = records.ptr;
        r->end = str_end(records);
        r->current = (record){0};
    }
    r->at = record_unpack(r->at, &r->current);
    return true;
}

ALWAYS_INLINE contender contender_of(const spool_cursor *c, size_t run)
{
    const run_reader *r = &c->readers.items[run];
    return (contender){r->ended ? INT64_MAX : r->current.time, run};
}

ALWAYS_INLINE bool beats(const spool_cursor *c, contender a, contender b)
{
    if (LIKELY(a.time != b.time))
        return a.time < b.time;
    const run_reader *x = &c->readers.items[a.run], *y = &c->readers.items[b.run];
    return !x->ended && (y->ended || record_before(&x->current, &y->current));
}

/* Plays the run's matches again, and returns the winner. Unlike the way down a heap, the way up is
 * known beforehand, so one comparison need not wait for the last. */
static size_t replay_matches(spool_cursor *c, size_t run)
{
    contender winner = contender_of(c, run);
    for (size_t at = (c->run_count + run) / 2; at > 0; at /= 2) {
        const contender other = c->losers.items[at];
        const uint64_t swap = 0 - (uint64_t)beats(c, other, winner);
        const contender change = {(winner.time ^ other.time) & (int64_t)swap,
                                  (winner.run ^ other.run) & swap};
        c->losers.items[at] = (contender){other.time ^ change.time, other.run ^ change.run};
        winner = (contender){winner.time ^ change.time, winner.run ^ change.run};
    }
    return winner.run;
}

static size_t play_all_matches(spool_cursor *c)
{
    contender *tree = c->losers.items;
    for (size_t run = 0; run < c->run_count; run++)
        tree[c->run_count + run] = contender_of(c, run);
    for (size_t at = c->run_count - 1; at > 0; at--)
        tree[at] = tree[2 * at + beats(c, tree[2 * at + 1], tree[2 * at])];
    const size_t winner = tree[1].run;
    for (size_t at = 1; at < c->run_count; at++)
        tree[at] = tree[2 * at + (tree[2 * at].run == tree[at].run)];
    return winner;
}

const record *spool_cursor_advance(spool_cursor *c, bool moved)
{
    if (c->run_count == 0)
        return NULL;
    if (c->leader) {
        c->leader->ended = !moved && !reader_advance(c->leader, c->store);
        __builtin_prefetch(c->leader->at + 32);
    }
    const size_t run =
        c->leader ? replay_matches(c, (size_t)(c->leader - c->readers.items)) : play_all_matches(c);
    c->leader = &c->readers.items[run];
    c->rival_time = INT64_MAX;
    for (size_t at = (c->run_count + run) / 2; at > 0; at /= 2)
        c->rival_time = min64(c->rival_time, c->losers.items[at].time);
    if (LIKELY(!c->leader->ended && !job_failed(c->job)))
        return &c->leader->current;
    c->leader = NULL;
    c->run_count = 0;
    return NULL;
}

/* Takes up to `most` runs off `lane`, newest first, and opens the cursor on them. */
static bool open_runs(spool_cursor *c, const store *from, spool_lane *lane, size_t most)
{
    c->store = from;
    c->job = pool_job(c->pool);
    c->leader = NULL;
    c->run_count = 0;
    const size_t count = min_size(most, lane->run_count);
    if (!VEC_COVER(c->pool, c->readers, count) || !VEC_RESERVE(c->pool, c->losers, 2 * count))
        return false;
    for (size_t i = 0; i < count; i++, lane->run_count--) {
        run_entry entry = {lane->newest_run.first, lane->older_runs};
        if (entry.first.size == 0 && !store_read(from, lane->older_runs, &entry, sizeof entry))
            return false;
        lane->newest_run = (chain){0};
        lane->older_runs = entry.older;
        run_reader *r = &c->readers.items[i];
        r->segment.pool = c->pool;
        r->at = r->end = NULL;
        r->next = entry.first;
        r->ended = false;
        if (!reader_advance(r, from))
            return false;
    }
    c->run_count = count;
    return true;
}

/* Merging */

static bool flush_merged(spool *s, spool_lane *into, bool *continues)
{
    if (!pack_pending(s))
        return false;
    for (str packed = buffer_str(&s->packed); packed.len; *continues = true) {
        segment_header header;
        const str records = take_segment(&packed, &header);
        header.continues = *continues;
        if (!add_segment(s, into, &header, records))
            return false;
    }
    return true;
}

static bool merge_pass(spool *s, spool_cursor *c, spool_lane *lane, size_t ways)
{
    spool_lane merged = {0};
    while (lane->run_count) {
        bool continues = false;
        if (!open_runs(c, &s->store, lane, ways))
            return false;
        for (const record *r; (r = spool_cursor_next(c));)
            if (!batch_add(&s->pending, 0, r) ||
                (pending_is_full(s) && !flush_merged(s, &merged, &continues)))
                return false;
        if (!flush_merged(s, &merged, &continues))
            return false;
    }
    *lane = merged;
    return true;
}

/* Merges the lane's runs down to as many as can be read at once. */
static bool spool_settle(spool *s, uint32_t lane)
{
    job *j = pool_job(s->pool);
    const size_t ways = j->resources->tuning.merge_ways;
    if (!spool_flush(s))
        return false;
    while (lane < s->lanes.count && s->lanes.items[lane].run_count > ways && !job_failed(j)) {
        spool_cursor c = {.pool = pool_create(j, "merge buffers")};
        if (c.pool)
            merge_pass(s, &c, &s->lanes.items[lane], ways);
        pool_destroy(c.pool);
    }
    return !job_failed(j);
}

bool spool_settle_all(spool *s)
{
    bool ok = spool_flush(s);
    for (uint32_t lane = 0; ok && lane < s->lanes.count; lane++)
        ok = spool_settle(s, lane);
    return ok;
}

bool spool_cursor_open_settled(spool_cursor *c, const spool *s, uint32_t lane)
{
    c->leader = NULL;
    c->run_count = 0;
    spool_lane runs = lane < s->lanes.count ? s->lanes.items[lane] : (spool_lane){0};
    return c->pool && !job_failed(pool_job(s->pool)) && open_runs(c, &s->store, &runs, SIZE_MAX);
}

bool spool_cursor_open(spool_cursor *c, spool *s, uint32_t lane)
{
    if (c->pool)
        spool_settle(s, lane);
    return spool_cursor_open_settled(c, s, lane);
}
