/* Records in lanes, put in in any order and read back sorted, in bounded memory.
 *
 * A lane is a list of sorted runs on disk. A segment that starts after the lane's last record just
 * extends its run, so input that is already in order is never sorted or merged. */
#ifndef SPOOL_SPOOL_H
#define SPOOL_SPOOL_H

#include "spool/batch.h"
#include "spool/chain.h"

typedef struct {
    chain newest_run;
    uint64_t older_runs; /* where their list starts in the store */
    uint64_t run_count, record_count;
    int64_t last_time, last_dur;
    uint64_t last_order;
    uint32_t largest_segment;
    uint32_t first_outside_run;
    bool given_up;
    bool is_outside; /* it has `run_count` outside runs, and takes no records */
} spool_lane;

/* The times that a reader cares about, both ends included. */
typedef struct {
    int64_t from, until;
} time_window;

#define ALL_TIME ((time_window){INT64_MIN, INT64_MAX})
#define NO_TIME ((time_window){INT64_MAX, INT64_MIN})

static inline time_window window_around(time_window a, time_window b)
{
    return (time_window){min64(a.from, b.from), max64(a.until, b.until)};
}

static inline bool windows_touch(time_window a, time_window b)
{
    return a.from <= b.until && b.from <= a.until;
}

/* How far a reader has come in an outside run. */
typedef struct {
    size_t run, next_page, next_entry;
    buffer page;
} outside_place;

/* Sorted runs that are not in the spool's store, such as those of an index. */
typedef struct outside_runs {
    /* Loads the next segment that may touch the window, as chain_read() does. */
    str (*read)(const struct outside_runs *runs, outside_place *at, time_window wanted,
                buffer *into);
} outside_runs;

typedef struct {
    pool *pool;
    const outside_runs *outside; /* or NULL */
    store store;
    VEC(spool_lane) lanes;
    batch pending;
    buffer packed;
    size_t run_bytes; /* how much may be pending, once that is more than at first; else 0 */
} spool;

void spool_init(spool *s, pool *p, size_t memory_cap);

/* Copies the record and its blob. */
bool spool_add(spool *s, uint32_t lane, const record *r);

/* Takes what batch_pack() wrote. */
bool spool_add_packed(spool *s, str packed);

/* Makes the records of spool_add() count. */
bool spool_flush(spool *s);

/* Forgets the records that count so far. */
void spool_empty_lane(spool *s, uint32_t lane);

static inline uint64_t spool_count(const spool *s, uint32_t lane)
{
    return lane < s->lanes.count ? s->lanes.items[lane].record_count : 0;
}

/* Such a lane lacks records; see batch.top_level_lane_of. */
static inline bool spool_gave_up(const spool *s, uint32_t lane)
{
    return lane < s->lanes.count && s->lanes.items[lane].given_up;
}

typedef struct {
    record current;
    const char *at, *end;
    segment_link next;
    outside_place outside;
    buffer segment;
    bool ended;
} run_reader;

/* The time is here too, so that a comparison seldom has to look at the readers. */
typedef struct {
    int64_t time;
    uint64_t run;
} contender;

/* Start from (spool_cursor){.pool = p}; it can be opened again and again. */
typedef struct {
    pool *pool;
    job *job;
    const store *store;
    const outside_runs *outside; /* if the lane is outside; else NULL */
    time_window wanted;
    VEC(run_reader) readers;
    size_t run_count;
    VEC(contender) losers; /* a tournament: node n has the loser of the winners of 2n and 2n + 1 */
    run_reader *leader;    /* its winner, once a record has been given */
    int64_t rival_time;    /* the earliest of the others */
} spool_cursor;

/* Other lanes may grow while the cursor is open. If this fails, the cursor is empty. */
bool spool_cursor_open(spool_cursor *c, spool *s, uint32_t lane);

/* Does all the merging that opening a lane could need. Until the next record is added, any number
 * of threads can then open lanes with spool_cursor_open_settled(). */
bool spool_settle_all(spool *s);
bool spool_cursor_open_settled(spool_cursor *c, const spool *s, uint32_t lane);

/* The same for a reader that can do without the records whose times lie outside the window. It may
 * get any of them all the same. */
bool spool_cursor_open_within(spool_cursor *c, const spool *s, uint32_t lane, time_window wanted);

/* For the function below. `moved` says that the leader is at its next record already. */
const record *spool_cursor_advance(spool_cursor *c, bool moved);

/* The record and its padded blob last until the next call. NULL at the end, and on failure. */
ALWAYS_INLINE const record *spool_cursor_next(spool_cursor *c)
{
    run_reader *leader = c->leader;
    if (UNLIKELY(!leader || leader->at == leader->end))
        return spool_cursor_advance(c, false);
    leader->at = record_unpack(leader->at, &leader->current);
    return LIKELY(leader->current.time < c->rival_time) ? &leader->current
                                                        : spool_cursor_advance(c, true);
}

#endif
