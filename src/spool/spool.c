#include "spool/spool.h"

/* One item of a lane's list of finished runs. */
typedef struct {
    segment_link first;
    uint64_t older;
} run_entry;

/* A pending record, its lane, and its indexes in the sort. */
#define PENDING_RECORD_BYTES (sizeof(record) + 4 * sizeof(uint32_t))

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

static bool push_run(spool *s, spool_lane *lane, segment_link first)
{
    const run_entry entry = {first, lane->older_runs};
    lane->older_runs = store_size(&s->store);
    return store_append(&s->store, &entry, sizeof entry);
}

static bool finish_run(spool *s, spool_lane *lane)
{
    const segment_link first = lane->newest_run.first;
    lane->newest_run = (chain){0};
    return first.size == 0 || push_run(s, lane, first);
}

/* Takes the newest run off the lane. */
static bool pop_run(const store *from, job *j, spool_lane *lane, segment_link *first)
{
    run_entry entry = {lane->newest_run.first, lane->older_runs};
    if (entry.first.size == 0 && !store_read_for(j, from, lane->older_runs, &entry, sizeof entry))
        return false;
    lane->newest_run = (chain){0};
    lane->older_runs = entry.older;
    lane->run_count--;
    *first = entry.first;
    return true;
}

static bool add_segment(spool *s, spool_lane *lane, const segment_header *header, str records)
{
    lane->given_up |= header->count == 0;
    if (lane->given_up)
        return true;
    const bool has_run = lane->newest_run.first.size > 0;
    if (!has_run || !(header->continues || extends_run(lane, records))) {
        if (!finish_run(s, lane))
            return false;
        lane->run_count++;
    }
    lane->record_count += header->count;
    if (header->bytes > lane->largest_segment)
        lane->largest_segment = header->bytes;
    lane->last_time = header->last_time;
    lane->last_dur = header->last_dur;
    lane->last_order = header->last_order;
    return chain_append(&lane->newest_run, &s->store, records);
}

static bool add_to_its_lane(void *state, const segment_header *header, str records)
{
    spool *s = state;
    return VEC_COVER(s->pool, s->lanes, header->lane) &&
           add_segment(s, &s->lanes.items[header->lane], header, records);
}

bool spool_add_packed(spool *s, str packed)
{
    while (packed.len) {
        segment_header header;
        memcpy(&header, packed.ptr, sizeof header);
        if (!add_to_its_lane(s, &header, (str){packed.ptr + sizeof header, header.bytes}))
            return false;
        packed = str_from(packed, sizeof header + header.bytes);
    }
    return true;
}

void spool_empty_lane(spool *s, uint32_t lane)
{
    if (lane < s->lanes.count)
        s->lanes.items[lane] = (spool_lane){0};
}

static size_t pending_limit(const spool *s)
{
    const size_t at_first = pool_job(s->pool)->resources->tuning.sort_records;
    return max_size(s->run_bytes, at_first * PENDING_RECORD_BYTES);
}

static bool pending_is_full(const spool *s)
{
    return s->pending.records.count * PENDING_RECORD_BYTES + s->pending.blobs.len >=
           pending_limit(s);
}

static bool write_pending(spool *s)
{
    return s->pending.records.count == 0 ||
           batch_pack_each(&s->pending, &s->packed, add_to_its_lane, s);
}

static void shorten_runs(spool *s)
{
    if (s->run_bytes)
        batch_shrink(&s->pending);
    s->run_bytes = 0;
}

/* Longer runs spare a large sort its merge passes. They grow only as runs are made and while memory
 * is free, so a spool that is small, or filled in order, pays nothing. */
static void adapt_runs(spool *s)
{
    const resources *shared = pool_job(s->pool)->resources;
    if (resources_are_tight(shared))
        shorten_runs(s);
    else if (shared->memory_used < shared->memory_limit / 2)
        s->run_bytes = min_size(pending_limit(s) / 8 * 9, shared->tuning.spool_bytes / 2 * 3);
}

static uint64_t runs_in(const spool *s, uint32_t lane)
{
    return lane < s->lanes.count ? s->lanes.items[lane].run_count : 0;
}

bool spool_flush(spool *s)
{
    const bool ok = write_pending(s);
    shorten_runs(s);
    return ok;
}

bool spool_add(spool *s, uint32_t lane, const record *r)
{
    if (!batch_add(&s->pending, lane, r))
        return false;
    if (!pending_is_full(s))
        return true;
    const uint64_t runs = runs_in(s, lane);
    if (!write_pending(s))
        return false;
    if (runs > 0 && runs_in(s, lane) > runs)
        adapt_runs(s);
    return true;
}

/* Reading */

ALWAYS_INLINE bool reader_advance(run_reader *r, const spool_cursor *c)
{
    if (r->at == r->end) {
        const str records = c->outside
                                ? c->outside->read(c->outside, &r->outside, c->wanted, &r->segment)
                                : chain_read(c->store, &r->next, &r->segment);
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
        c->leader->ended = !moved && !reader_advance(c->leader, c);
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
static bool open_runs(spool_cursor *c, const spool *s, spool_lane *lane, size_t most)
{
    c->store = &s->store;
    c->outside = lane->is_outside ? s->outside : NULL;
    c->job = pool_job(c->pool);
    c->leader = NULL;
    c->run_count = 0;
    const size_t count = min_size(most, lane->run_count);
    if (!VEC_COVER(c->pool, c->readers, count) || !VEC_RESERVE(c->pool, c->losers, 2 * count))
        return false;
    for (size_t i = 0; i < count; i++) {
        run_reader *r = &c->readers.items[i];
        r->segment.pool = c->pool;
        r->at = r->end = NULL;
        r->outside.page.pool = c->pool;
        r->outside.page.len = r->outside.next_page = r->outside.next_entry = 0;
        r->outside.run = lane->first_outside_run + i;
        if (!c->outside && !pop_run(c->store, c->job, lane, &r->next))
            return false;
        r->ended = !reader_advance(r, c);
    }
    c->run_count = job_failed(c->job) ? 0 : count;
    return c->run_count == count;
}

/* Merging */

typedef struct {
    spool *spool;
    spool_lane runs; /* those made in this pass */
} merger;

/* Between two calls of finish_run(), all segments are one run. */
static bool add_merged(void *state, const segment_header *header, str records)
{
    merger *m = state;
    segment_header continued = *header;
    continued.continues = true;
    return add_segment(m->spool, &m->runs, &continued, records);
}

/* Makes one run of the lane's newest `count`, and gives their disk space back. */
static bool merge_runs(merger *m, spool_cursor *c, spool_lane *lane, size_t count)
{
    spool *s = m->spool;
    spool_lane spent = *lane;
    if (!open_runs(c, s, lane, count))
        return false;
    for (const record *r; (r = spool_cursor_next(c));)
        if (!batch_add(&s->pending, 0, r) ||
            (pending_is_full(s) && !batch_pack_each(&s->pending, &s->packed, add_merged, m)))
            return false;
    if (!batch_pack_each(&s->pending, &s->packed, add_merged, m) || !finish_run(s, &m->runs))
        return false;
    for (segment_link first; spent.run_count > lane->run_count;)
        if (!pop_run(&s->store, pool_job(s->pool), &spent, &first) ||
            !chain_discard(&s->store, first))
            return false;
    return true;
}

/* Merges each run at most once, and no more of them than it takes to leave `ways`. */
static bool merge_pass(spool *s, spool_cursor *c, spool_lane *lane, size_t ways)
{
    merger m = {.spool = s};
    while (lane->run_count > 1 && lane->run_count + m.runs.run_count > ways) {
        const size_t excess = lane->run_count + m.runs.run_count - ways;
        if (!merge_runs(&m, c, lane, min_size(ways, excess + 1)))
            return false;
    }
    for (segment_link first; m.runs.run_count; lane->run_count++)
        if (!pop_run(&s->store, pool_job(s->pool), &m.runs, &first) || !push_run(s, lane, first))
            return false;
    return true;
}

/* Fewer runs fit in memory where long records make their segments large. */
static size_t ways_for(const spool *s, uint32_t lane)
{
    const size_t usual = pool_job(s->pool)->resources->tuning.merge_ways;
    const size_t largest = lane < s->lanes.count ? s->lanes.items[lane].largest_segment : 0;
    return max_size(2, usual / max_size(1, largest / SEGMENT_BYTES));
}

/* Merges the lane's runs down to as many as that number of cursors can read at once. */
static bool spool_settle(spool *s, uint32_t lane, size_t cursors)
{
    job *j = pool_job(s->pool);
    if (!spool_flush(s))
        return false;
    const size_t ways = max_size(2, ways_for(s, lane) / cursors);
    while (runs_in(s, lane) > ways && !job_failed(j)) {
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
    /* Replays that run side by side each have their own cursors on a lane. */
    for (uint32_t lane = 0; ok && lane < s->lanes.count; lane++)
        ok = spool_settle(s, lane, 2);
    return ok;
}

bool spool_cursor_open_within(spool_cursor *c, const spool *s, uint32_t lane, time_window wanted)
{
    c->wanted = wanted;
    c->leader = NULL;
    c->run_count = 0;
    spool_lane runs = lane < s->lanes.count ? s->lanes.items[lane] : (spool_lane){0};
    return c->pool && !job_failed(pool_job(s->pool)) && open_runs(c, s, &runs, SIZE_MAX);
}

bool spool_cursor_open_settled(spool_cursor *c, const spool *s, uint32_t lane)
{
    return spool_cursor_open_within(c, s, lane, ALL_TIME);
}

bool spool_cursor_open(spool_cursor *c, spool *s, uint32_t lane)
{
    if (c->pool)
        spool_settle(s, lane, 1);
    return spool_cursor_open_settled(c, s, lane);
}
