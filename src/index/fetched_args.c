#include "index/fetched_args.h"

#include "index/index.h"
#include "index/text_parts.h"
#include "trace/args.h"
#include "trace/file_lanes.h"

/* One thread reads and sorts what is fetched, so past this share all threads on all the text win.
 */
enum { MOST_OF_THE_BLOCKS = 8 };

/* The three are sorted by an offset, which is their `time`, and so are joined in one pass each. */
enum {
    LANE_OF_SLICES, /* the blob is the slice's own record, packed; `thread` is its thread */
    LANE_OF_WANTED, /* an event; `order` is the offset of its slice */
    LANE_OF_FOUND,  /* a slice; `order` is 1 for its E, and the blob is that event's args */
};

typedef struct {
    const trace *trace;
    pool *pool;
    time_window window;
    spool spool;
    spool_cursor wanted;
    const record *next_wanted;
    json_lookup lookup;
    buffer scratch, packed;
} fetcher;

static bool touches(const fetcher *f, int64_t start, int64_t dur)
{
    return windows_touch(f->window, (time_window){start, start + dur});
}

static void want(fetcher *f, uint64_t event_offset, uint64_t slice_offset)
{
    spool_add(&f->spool, LANE_OF_WANTED,
              &(record){.time = (int64_t)event_offset, .order = slice_offset});
}

static void want_slices(fetcher *f, spool_cursor *c, uint32_t thread)
{
    spool_cursor_open_within(c, &f->trace->spool, lane_of(thread, LANE_SLICES), f->window);
    for (const record *r; (r = spool_cursor_next(c));) {
        const slice_record s = slice_unpack(r);
        char *room = buffer_room(&f->packed, RECORD_PACKED_MAX + r->blob_len);
        if (!room || !touches(f, s.start, s.dur))
            continue;
        const record held = with_blob((record){.time = (int64_t)s.offset, .thread = thread},
                                      str_between(room, record_pack(room, r, 0, 0)));
        spool_add(&f->spool, LANE_OF_SLICES, &held);
        want(f, s.offset, s.offset);
    }
}

static void want_ends(fetcher *f, spool_cursor *c)
{
    spool_cursor_open_within(c, &f->trace->spool, LANE_PAIRS, f->window);
    for (const record *r; (r = spool_cursor_next(c));) {
        const event_pair pair = event_pair_unpack(r);
        if (touches(f, pair.start, pair.dur) && !pair.is_time_stamp &&
            pair.partner_offset != pair.offset)
            want(f, pair.partner_offset, pair.offset);
    }
}

static void pass_wanted_before(fetcher *f, uint64_t offset)
{
    while (f->next_wanted && (uint64_t)f->next_wanted->time < offset)
        f->next_wanted = spool_cursor_next(&f->wanted);
}

static bool has_wanted(void *target, const text_block *block, uint64_t end)
{
    fetcher *f = target;
    pass_wanted_before(f, block->offset);
    return f->next_wanted && (uint64_t)f->next_wanted->time < end;
}

/* The partner of an async begin is wanted too, since only the text tells that it is one. */
static void take_event(void *target, const event *e)
{
    fetcher *f = target;
    pass_wanted_before(f, e->offset);
    if (!f->next_wanted || (uint64_t)f->next_wanted->time != e->offset)
        return;
    const uint64_t slice_offset = f->next_wanted->order;
    if (slice_offset != e->offset && e->phase != 'E')
        return;
    const json_node root = json_lookup_parse(&f->lookup, event_text(e, FIELD_ARGS));
    if (args_pack(f->trace, &f->lookup, root, e->phase == 'E', &f->scratch, &f->packed)) {
        const record found = {.time = (int64_t)slice_offset, .order = e->phase == 'E'};
        const record with_args = with_blob(found, buffer_str(&f->packed));
        spool_add(&f->spool, LANE_OF_FOUND, &with_args);
    }
}

static void join(fetcher *f, spool *out)
{
    spool_cursor slices = {.pool = f->pool}, found = {.pool = f->pool};
    buffer of_begin = {.pool = f->pool};
    spool_cursor_open(&slices, &f->spool, LANE_OF_SLICES);
    spool_cursor_open(&found, &f->spool, LANE_OF_FOUND);
    const record *args = spool_cursor_next(&found);
    for (const record *held; (held = spool_cursor_next(&slices));) {
        record own = {0};
        record_unpack(held->blob, &own);
        slice_record s = slice_unpack(&own);
        for (; args && args->time <= held->time; args = spool_cursor_next(&found)) {
            if (args->time < held->time)
                continue;
            const text_ref more = {NO_ID, record_blob(args)};
            if (buffer_set(&f->packed, trace_merge_args(f->trace, s.arg, more, &f->scratch).text) &&
                buffer_set(&of_begin, buffer_str(&f->packed)))
                s.arg = (text_ref){NO_ID, buffer_str(&of_begin)};
        }
        const record joined = slice_pack(&s, &f->packed);
        spool_add(out, held->thread, &joined);
    }
    spool_settle_all(out);
}

static void fetch(const view *v, spool *out)
{
    static const sink_calls calls = {.event = take_event};
    const trace *t = v->trace;
    pool *p = pool_create(v->job, "merge buffers");
    if (!p)
        return;
    fetcher f = {t, p, view_window(v)};
    f.wanted.pool = f.lookup.pool = f.scratch.pool = f.packed.pool = p;
    spool_init(&f.spool, p, v->job->resources->tuning.spool_bytes / 2);
    for (size_t i = 0; i < t->thread_order.count; i++)
        want_slices(&f, &f.wanted, t->thread_order.items[i]);
    want_ends(&f, &f.wanted);
    spool_cursor_open(&f.wanted, &f.spool, LANE_OF_WANTED);
    f.next_wanted = spool_cursor_next(&f.wanted);
    if (read_text_in_part(v, (sink){&calls, &f}, has_wanted))
        join(&f, out);
    pool_destroy(p);
}

/* Args that were too large, or a Perfetto trace's that are damaged, are a loss wherever they lie.
 * Only a whole pass counts those. */
static bool blocks_allow(const view *v, bool fetches)
{
    spool_cursor blocks =
        trace_read(v->trace, pool_create(v->job, "merge buffers"), LANE_TEXT_BLOCKS);
    uint64_t all = 0, touching = 0;
    bool lost_args = false;
    for (const record *r; (r = spool_cursor_next(&blocks)); all++) {
        const text_block block = text_block_unpack(r);
        touching += windows_touch(block.times, view_window(v));
        lost_args |= block.lost_args;
    }
    pool_destroy(blocks.pool);
    return !lost_args && v->trace->facts.format != FORMAT_PERFETTO &&
           (!fetches || (text_has_blocks(v) && touching <= all / MOST_OF_THE_BLOCKS));
}

static bool all_slices_nest(const view *v, const question *q)
{
    const trace *t = v->trace;
    for (uint32_t thread = 0; thread < t->threads.count; thread++)
        if (selection_has_thread(v->selection, thread, question_takes_all_threads(q)) &&
            spool_count(&t->spool, lane_of(thread, LANE_SLICES)) &&
            !t->threads.items[thread].slices_nest)
            return false;
    return true;
}

static bool does_with_range(const view *v, const question *q)
{
    const analysis *a = q->analysis;
    return !q->native && !a->components &&
           (a->reach == LOOKS_IN_RANGE || (a->reach == LOOKS_AT_OVERLAPS && all_slices_nest(v, q)));
}

bool fetch_args(view *v, pool *p, const question *questions, size_t count)
{
    bool can_answer = true, fetches = false;
    for (size_t i = 0; i < count; i++) {
        can_answer &= does_with_range(v, &questions[i]);
        fetches |= (question_needs(&questions[i]) & NEED_SLICES) != 0;
    }
    if (!can_answer || !blocks_allow(v, fetches))
        return index_give_up(v->job);
    spool *fetched = fetches ? POOL_NEW(p, spool) : NULL;
    if (fetched) {
        spool_init(fetched, p, v->job->resources->tuning.spool_bytes / 2);
        fetch(v, fetched);
    }
    v->slices_with_args = fetched;
    return !job_failed(v->job);
}
