#include "base/threads.h"
#include "index/by_need.h"
#include "index/runs.h"
#include "trace/file_lanes.h"
#include "trace/sample_blocks.h"
#include "trace/samples.h"

enum { ENTRIES_IN_PAGE = 512, MOST_RUNS_IN_LANE = 4 };

/* Each merges up to 8 MiB of segments at a time. */
enum { MOST_WRITING_THREADS = 4 };

typedef struct {
    trace *trace;
    block_file *file;
    size_t segment_bytes;
    atomic_uint next_lane;

    pthread_mutex_t lock; /* for these two */
    pool *list_pool;
    run_list *list;
} index_writer;

typedef struct {
    stored_run run;
    buffer segment, page;
    time_window segment_touches, page_touches;
    int64_t last_time;
    uint64_t last_order;
    VEC(directory_entry) pages;
} run_writer;

typedef struct {
    index_writer *whole;
    pool *pool;
    uint32_t lane;
    run_writer runs[MOST_RUNS_IN_LANE];
    size_t run_count;
} lane_writer;

static bool end_page(lane_writer *w, run_writer *run)
{
    directory_entry entry = {run->page_touches};
    run->page_touches = NO_TIME;
    return run->page.len == 0 || (block_add(w->whole->file, &run->page, &entry.block) &&
                                  VEC_PUSH(w->pool, run->pages, entry));
}

static bool end_segment(lane_writer *w, run_writer *run)
{
    if (run->segment.len == 0)
        return true;
    directory_entry entry = {run->segment_touches};
    run->page_touches = window_around(run->page_touches, entry.touches);
    run->segment_touches = NO_TIME;
    run->last_time = 0;
    run->last_order = 0;
    return block_add(w->whole->file, &run->segment, &entry.block) &&
           buffer_add(&run->page, &entry, sizeof entry) &&
           (run->page.len < ENTRIES_IN_PAGE * sizeof entry || end_page(w, run));
}

static run_writer *run_for(lane_writer *w, need_set needs)
{
    for (size_t i = 0; i < w->run_count; i++)
        if (w->runs[i].run.needs == needs)
            return &w->runs[i];
    if (w->run_count == MOST_RUNS_IN_LANE) {
        job_fail(w->whole->trace->job, FAIL_LIMIT, "a lane is for too many needs");
        return NULL;
    }
    w->runs[w->run_count] =
        (run_writer){{w->lane, needs}, {.pool = w->pool}, {.pool = w->pool}, NO_TIME, NO_TIME};
    return &w->runs[w->run_count++];
}

ALWAYS_INLINE time_window times_of(const record *r)
{
    return (time_window){r->time, sum_capped(r->time, r->dur)};
}

/* Of the shared lanes, only that of pairs is read in part. A cut wants some wherever they lie. */
static time_window times_of_shared(const trace *t, uint32_t lane, const record *r)
{
    if (lane != LANE_PAIRS)
        return ALL_TIME;
    const event_pair pair = event_pair_unpack(r);
    return pair.is_time_stamp || role_is_timeless(role_of(t->label_classes[pair.label.id]))
               ? ALL_TIME
               : times_of(r);
}

ALWAYS_INLINE bool add_record(lane_writer *w, run_writer *run, const record *r, time_window touches)
{
    char *room = run ? buffer_room(&run->segment, RECORD_PACKED_MAX + r->blob_len) : NULL;
    if (!room)
        return false;
    run->segment.len += (size_t)(record_pack(room, r, run->last_time, run->last_order) - room);
    run->last_time = r->time;
    run->last_order = r->order;
    run->run.records++;
    run->segment_touches = window_around(run->segment_touches, touches);
    return LIKELY(run->segment.len < w->whole->segment_bytes) || end_segment(w, run);
}

static void list_runs(lane_writer *w)
{
    index_writer *whole = w->whole;
    for (run_writer *run = w->runs; run < w->runs + w->run_count; run++)
        if (!end_segment(w, run) || !end_page(w, run))
            return;
    pthread_mutex_lock(&whole->lock);
    for (run_writer *run = w->runs; run < w->runs + w->run_count; run++) {
        run->run.first_page = whole->list->pages.count;
        run->run.page_count = run->pages.count;
        (void)VEC_PUSH(whole->list_pool, whole->list->runs, run->run);
        for (size_t i = 0; i < run->pages.count; i++)
            (void)VEC_PUSH(whole->list_pool, whole->list->pages, run->pages.items[i]);
    }
    pthread_mutex_unlock(&whole->lock);
}

static void write_shared_lane(lane_writer *w)
{
    const trace *t = w->whole->trace;
    spool_cursor records = trace_read(t, w->pool, w->lane);
    for (const record *r; (r = spool_cursor_next(&records));)
        add_record(w, run_for(w, needs_of_record(t, w->lane, r)), r,
                   times_of_shared(t, w->lane, r));
}

static void write_slices(lane_writer *w)
{
    trace *t = w->whole->trace;
    spool_cursor records = trace_read(t, w->pool, w->lane);
    event_class classes = 0;
    run_writer *run = run_for(w, needs_of_lane(w->lane));
    VEC(int64_t) open_ends = {0};
    bool nest = true;
    for (const record *r; (r = spool_cursor_next(&records));) {
        add_record(w, run, r, times_of(r));
        classes |= t->label_classes[slice_unpack(r).label.id];
        while (open_ends.count && VEC_LAST(open_ends) <= r->time)
            open_ends.count--;
        nest = nest && (!open_ends.count || VEC_LAST(open_ends) >= r->time + r->dur) &&
               VEC_PUSH(w->pool, open_ends, r->time + r->dur);
    }
    if (kind_of_thread_lane(w->lane) == LANE_SLICES) {
        t->threads.items[thread_of_lane(w->lane)].slices_nest = nest;
        t->threads.items[thread_of_lane(w->lane)].classes_in_lane = classes;
    }
}

/* The last block has no samples. It reaches on for ever, so that any late reader meets its warning.
 * Returns that warning. */
static uint64_t write_samples(lane_writer *w, uint32_t thread)
{
    const trace *t = w->whole->trace;
    stack_table stacks = {t, w->pool};
    sample_cursor *cursor = sample_cursor_create(w->pool, &stacks);
    buffer scratch = {.pool = w->pool};
    if (!cursor)
        return 0;
    run_writer *run = run_for(w, needs_of_lane(w->lane));
    const uint64_t *unknown = &pool_job(w->pool)->warnings.count[WARN_UNKNOWN_NODE];
    int64_t reached = 0;
    sample_cursor_open(cursor, thread);
    for (size_t count = 1; count;) {
        const sample *samples;
        count = sample_cursor_read(cursor, &samples);
        record block = sample_block_pack(samples, count, &stacks, *unknown, &scratch);
        if (count == 0) {
            block.time = reached;
            block.dur = INT64_MAX;
        }
        reached = sum_capped(block.time, block.dur);
        add_record(w, run, &block, times_of(&block));
    }
    return *unknown;
}

static lane_writer start_lane(index_writer *whole, uint32_t lane)
{
    return (lane_writer){whole, pool_create(whole->trace->job, "merge buffers"), lane};
}

static void finish_lane(lane_writer *w)
{
    list_runs(w);
    pool_destroy(w->pool);
}

/* A job for each profile counts its unknown samples apart. */
static void write_all_samples(index_writer *whole)
{
    trace *t = whole->trace;
    for (uint32_t thread = 0; thread < t->threads.count && !job_failed(t->job); thread++) {
        if (t->threads.items[thread].samples == 0)
            continue;
        job own;
        job_begin_within(&own, t->job);
        lane_writer w = {whole, pool_create(&own, "merge buffers"), lane_of(thread, LANE_SAMPLES)};
        if (w.pool)
            t->profiles.items[t->threads.items[thread].profile].unknown_samples =
                write_samples(&w, thread);
        finish_lane(&w);
        job_end_within(&own, t->job);
    }
}

static void write_lane(index_writer *whole, uint32_t lane)
{
    trace *t = whole->trace;
    const bool is_shared = lane < SHARED_LANES, was_given_up = spool_gave_up(&t->spool, lane);
    if (!needs_of_lane(lane) || !(was_given_up || spool_count(&t->spool, lane)) ||
        (!is_shared && kind_of_thread_lane(lane) == LANE_SAMPLES))
        return;
    lane_writer w = start_lane(whole, lane);
    if (!w.pool)
        return;
    if (was_given_up)
        run_for(&w, needs_of_lane(lane));
    else if (is_shared)
        write_shared_lane(&w);
    else
        write_slices(&w);
    finish_lane(&w);
}

static void write_lanes(void *state, size_t index)
{
    index_writer *whole = state;
    const trace *t = whole->trace;
    if (index == 0)
        write_all_samples(whole);
    for (uint32_t lane; (lane = whole->next_lane++) < t->spool.lanes.count && !job_failed(t->job);)
        write_lane(whole, lane);
}

bool runs_write(trace *t, block_file *to, size_t threads, pool *p, run_list *written)
{
    const resources *shared = t->job->resources;
    index_writer whole = {t, to, shared->tuning.block_bytes / 32, .list_pool = p, .list = written};
    pthread_mutex_init(&whole.lock, NULL);
    run_on_threads(resources_are_tight(shared) ? 1 : min_size(threads, MOST_WRITING_THREADS),
                   write_lanes, &whole);
    pthread_mutex_destroy(&whole.lock);
    return !job_failed(t->job);
}
