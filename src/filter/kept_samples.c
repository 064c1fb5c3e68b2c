#include "filter/kept_samples.h"

#include "filter/native_samples.h"
#include "spool/numbers.h"

/* A block is a header, and then a group of numbers for each of these. */
enum { OF_GAP, OF_DUR, OF_STACK, OF_COUNT, OF_LINE, OF_COLUMN, BLOCK_COLUMNS };

enum { SAMPLES_IN_BLOCK = NUMBERS_AT_MOST, MOST_LANDMARKS = 512 };

typedef struct {
    int64_t start, end;
    uint64_t bytes; /* that follow */
} block_header;

/* Where a block lies. The one before it has ended by `time`. */
typedef struct {
    int64_t time;
    uint64_t offset;
} landmark;

typedef struct {
    uint32_t thread;
    event_class woven;
    uint64_t end_offset, blocks;
    uint64_t stride; /* every so many blocks have a landmark */
    VEC(landmark) landmarks;
} kept_thread;

struct kept_samples {
    pool *pool;
    view whole;
    int column_count;
    store blocks;
    VEC(kept_thread) threads;
    buffer packed;
    sample pending[SAMPLES_IN_BLOCK];
};

struct kept_cursor {
    const kept_samples *kept;
    time_window window;
    uint64_t offset, end_offset;
    buffer packed;
    sample samples[SAMPLES_IN_BLOCK];
};

kept_samples *kept_samples_create(pool *p, const view *whole)
{
    kept_samples *kept = POOL_NEW(p, kept_samples);
    if (!kept)
        return NULL;
    kept->pool = kept->packed.pool = p;
    kept->whole = *whole;
    kept->column_count = whole->trace->needs & NEED_LINES ? BLOCK_COLUMNS : OF_LINE;
    store_init(&kept->blocks, p, pool_job(p)->resources->tuning.table_bytes);
    return kept;
}

/* Writing */

static void gather_column(const sample *samples, size_t count, int which, int64_t *values)
{
    for (size_t i = 0; i < count; i++) {
        const sample *s = &samples[i];
        values[i] = which == OF_GAP     ? (i ? s->time - s[-1].time - s[-1].dur : 0)
                    : which == OF_DUR   ? s->dur
                    : which == OF_STACK ? s->stack
                    : which == OF_COUNT ? s->count
                    : which == OF_LINE  ? s->line
                                        : s->column;
    }
}

static bool add_landmark(pool *p, kept_thread *own, landmark added)
{
    if (own->landmarks.count == MOST_LANDMARKS) {
        own->landmarks.count /= 2;
        own->stride *= 2;
        for (size_t i = 0; i < own->landmarks.count; i++)
            own->landmarks.items[i] = own->landmarks.items[2 * i];
    }
    return VEC_PUSH(p, own->landmarks, added);
}

static bool write_block(kept_samples *kept, kept_thread *own, size_t count)
{
    const sample *first = kept->pending, *last = first + count - 1;
    int64_t values[SAMPLES_IN_BLOCK];
    if (last->time + last->dur < view_extent(&kept->whole).from)
        return true;
    kept->packed.len = 0;
    for (int which = 0; which < kept->column_count; which++) {
        gather_column(first, count, which, values);
        if (!numbers_pack(&kept->packed, values, count))
            return false;
    }
    const block_header header = {first->time, last->time + last->dur, kept->packed.len};
    return (own->blocks++ % own->stride ||
            add_landmark(kept->pool, own, (landmark){header.start, store_size(&kept->blocks)})) &&
           store_append(&kept->blocks, &header, sizeof header) &&
           store_append(&kept->blocks, kept->packed.bytes, kept->packed.len);
}

static void keep_thread(kept_samples *kept, kept_thread *own)
{
    const view *v = &kept->whole;
    pool *p = pool_create(v->job, "call-tree nodes or open slices");
    native_cursor *pieces =
        own->woven ? native_cursor_open_from(p, v, own->thread, view_window(v).from, own->woven)
                   : NULL;
    sample_cursor *samples = own->woven ? NULL : sample_cursor_create(p, v->selection->stacks);
    if (samples)
        sample_cursor_open_within(samples, own->thread, view_window(v));
    size_t count = 0;
    for (bool more = pieces || samples; more;) {
        const sample *s;
        size_t left = pieces ? native_cursor_read(pieces, &s) : sample_cursor_read(samples, &s);
        more = left && s->time <= view_extent(v).until;
        for (size_t taken; more && left; left -= taken, s += taken) {
            taken = min_size(left, SAMPLES_IN_BLOCK - count);
            memcpy(kept->pending + count, s, taken * sizeof *s);
            count = (count + taken) % SAMPLES_IN_BLOCK;
            more = count || write_block(kept, own, SAMPLES_IN_BLOCK);
        }
    }
    if (count)
        write_block(kept, own, count);
    own->end_offset = store_size(&kept->blocks);
    pool_destroy(p);
}

static const kept_thread *find_or_keep(kept_samples *kept, uint32_t thread, event_class woven)
{
    for (size_t i = 0; i < kept->threads.count; i++)
        if (kept->threads.items[i].thread == thread && kept->threads.items[i].woven == woven)
            return &kept->threads.items[i];
    if (!VEC_PUSH(kept->pool, kept->threads, (kept_thread){thread, woven, .stride = 1}))
        return NULL;
    keep_thread(kept, &VEC_LAST(kept->threads));
    return job_failed(kept->whole.job) ? NULL : &VEC_LAST(kept->threads);
}

/* Reading */

kept_cursor *kept_cursor_open(pool *p, const view *v, uint32_t thread, event_class woven)
{
    const selection *chosen = v->kept ? v->kept->whole.selection : NULL;
    if (!chosen || chosen->stacks != v->selection->stacks ||
        chosen->selectors != v->selection->selectors)
        return NULL;
    const kept_thread *own = find_or_keep(v->kept, thread, woven);
    kept_cursor *c = own ? POOL_NEW(p, kept_cursor) : NULL;
    if (!c)
        return NULL;
    c->kept = v->kept;
    c->window = view_extent(v);
    c->packed.pool = p;
    c->offset = c->end_offset = own->end_offset;
    for (size_t i = 0;
         i < own->landmarks.count && (i == 0 || own->landmarks.items[i].time < c->window.from); i++)
        c->offset = own->landmarks.items[i].offset;
    return c;
}

static size_t unpack_block(kept_cursor *c, int64_t time, str packed)
{
    int64_t first[SAMPLES_IN_BLOCK], second[SAMPLES_IN_BLOCK];
    sample *s = c->samples;
    const size_t count = numbers_unpack(&packed, first);
    numbers_unpack(&packed, second);
    for (size_t i = 0; i < count; time += second[i++]) {
        s[i].time = time += first[i];
        s[i].dur = second[i];
    }
    numbers_unpack(&packed, first);
    numbers_unpack(&packed, second);
    for (size_t i = 0; i < count; i++) {
        s[i].stack = (uint32_t)first[i];
        s[i].count = (uint32_t)second[i];
    }
    if (c->kept->column_count == OF_LINE)
        return count;
    numbers_unpack(&packed, first);
    numbers_unpack(&packed, second);
    for (size_t i = 0; i < count; i++) {
        s[i].line = (uint32_t)first[i];
        s[i].column = (uint32_t)second[i];
    }
    return count;
}

size_t kept_cursor_read(kept_cursor *c, const sample **samples)
{
    const store *blocks = &c->kept->blocks;
    block_header header;
    *samples = c->samples;
    while (c->offset < c->end_offset && store_read(blocks, c->offset, &header, sizeof header) &&
           header.start <= c->window.until) {
        c->offset += sizeof header + header.bytes;
        if (header.end < c->window.from)
            continue;
        char *room = buffer_room(&c->packed, header.bytes);
        if (!room || !store_read(blocks, c->offset - header.bytes, room, header.bytes))
            return 0;
        return unpack_block(c, header.start, (str){room, header.bytes});
    }
    return 0;
}
