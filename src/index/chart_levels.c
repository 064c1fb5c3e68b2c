#include "index/chart_levels.h"

#include "index/index_state.h"

enum { SEGMENT_BYTES_OF_LEVEL = 16 << 10, LONGEST_NUMBER = 10, NUMBERS_OF_BAR = 6 };

/* No chart is deeper, and a reader makes room for each row. */
enum { MOST_ROWS = 1 << 24 };

static char *put_number(char *to, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *to++ = (char)(number | 0x80);
    *to++ = (char)number;
    return to;
}

static uint64_t take_number(const char **at, const char *end)
{
    uint64_t number = 0;
    for (unsigned shift = 0; *at < end && shift < 64; shift += 7) {
        const unsigned char byte = (unsigned char)*(*at)++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return number;
}

/* Writing */

void level_writer_init(level_writer *w, pool *p, store *waiting, int64_t grain)
{
    *w = (level_writer){{grain}, waiting, {.pool = p}, NO_TIME};
}

static void end_segment(level_writer *w)
{
    const directory_entry entry = {w->touches, {store_size(w->waiting), w->segment.len}};
    if (w->segment.len && store_append(w->waiting, w->segment.bytes, w->segment.len))
        (void)VEC_PUSH(w->segment.pool, w->level.segments, entry);
    w->segment.len = 0;
    w->touches = NO_TIME;
    w->last_start = 0;
}

void level_writer_add(level_writer *w, const merged_bar *bar)
{
    char *const start = buffer_room(&w->segment, (size_t)NUMBERS_OF_BAR * LONGEST_NUMBER);
    if (!start)
        return;
    char *to = put_number(start, zigzag((uint64_t)(bar->start - w->last_start)));
    to = put_number(to, (uint64_t)(bar->end - bar->start));
    to = put_number(to, (uint64_t)bar->depth << 1 | (bar->count > 1));
    to = put_number(to, bar->frame);
    if (bar->count > 1)
        to = put_number(put_number(to, bar->count), (uint64_t)(bar->end - bar->start - bar->busy));
    w->segment.len += (size_t)(to - start);
    w->last_start = bar->start;
    w->touches = window_around(w->touches, (time_window){bar->start, bar->end});
    w->bars++;
    if (w->segment.len >= SEGMENT_BYTES_OF_LEVEL)
        end_segment(w);
}

static bool move_into_index(trace_index *x, level_writer *w, segment_link *directory)
{
    end_segment(w);
    for (size_t i = 0; i < w->level.segments.count; i++) {
        segment_link *block = &w->level.segments.items[i].block;
        char *room = buffer_room(&w->segment, block->size);
        if (!room || !store_read(w->waiting, block->offset, room, block->size))
            return false;
        w->segment.len = block->size;
        if (!block_add(&x->file, &w->segment, block))
            return false;
    }
    coder c = coder_for_writing(&x->file, w->segment.pool);
    CODE_VEC(&c, w->segment.pool, w->level.segments);
    return coder_finish(&c, directory);
}

typedef struct {
    int64_t grain;
    segment_link directory;
} listed_level;

typedef VEC(listed_level) level_list;

static void code_thread(coder *c, pool *p, level_list *levels, dict *frames)
{
    CODE_VEC(c, p, *levels);
    code_dict(c, frames);
}

static bool write_levels(trace_index *x, uint32_t thread, level_writer *const *levels, size_t count,
                         dict *frames)
{
    pool *p = frames->pool;
    level_list listed = {0};
    for (size_t i = 0; i < count; i++)
        if (!VEC_PUSH(p, listed, (listed_level){levels[i]->level.grain}) ||
            !move_into_index(x, levels[i], &VEC_LAST(listed).directory))
            return false;
    thread_levels written = {thread};
    coder c = coder_for_writing(&x->file, p);
    code_thread(&c, p, &listed, frames);
    return coder_finish(&c, &written.list) && VEC_PUSH(x->pool, x->levels, written);
}

bool chart_levels_keep(trace_index *x, uint32_t thread, level_writer *const *levels, size_t count,
                       dict *frames)
{
    pthread_mutex_lock(&x->adding);
    const bool ok = write_levels(x, thread, levels, count, frames);
    pthread_mutex_unlock(&x->adding);
    return ok;
}

/* Reading */

bool chart_level_open(trace_index *x, uint32_t thread, int64_t grain, chart_level *out,
                      dict *frames)
{
    size_t at = 0;
    while (at < x->levels.count && x->levels.items[at].thread != thread)
        at++;
    if (at == x->levels.count)
        return false;
    pool *p = frames->pool;
    level_list levels = {0};
    coder c = coder_for_reading(&x->file, p, x->levels.items[at].list);
    code_thread(&c, p, &levels, frames);
    if (!coder_expect(&c, levels.count > 0) || !coder_is_ok(&c))
        return false;
    size_t best = 0;
    while (best + 1 < levels.count && levels.items[best + 1].grain <= grain)
        best++;
    *out = (chart_level){levels.items[best].grain};
    c = coder_for_reading(&x->file, p, levels.items[best].directory);
    CODE_VEC(&c, p, out->segments);
    return coder_expect(&c, out->grain > 0 && out->grain < TIME_LIMIT) && coder_is_ok(&c);
}

/* False if the bytes hold no such bar. */
static bool take_bar(const char **at, const char *end, size_t frames, merged_bar *bar)
{
    const int64_t start = (int64_t)((uint64_t)bar->start + unzigzag(take_number(at, end)));
    const uint64_t dur = take_number(at, end), row = take_number(at, end);
    const uint64_t frame = take_number(at, end), count = row & 1 ? take_number(at, end) : 1;
    const uint64_t idle = row & 1 ? take_number(at, end) : 0;
    if (!time_in_limits(start) || dur >= (uint64_t)TIME_LIMIT || row >> 1 >= MOST_ROWS ||
        frame >= frames || count == 0 || idle > dur)
        return false;
    *bar = (merged_bar){start, start + (int64_t)dur, (int64_t)(dur - idle),
                        count, (uint32_t)(row >> 1), (uint32_t)frame};
    return true;
}

bool chart_level_read(const trace_index *x, const chart_level *level, const dict *frames,
                      time_window wanted, merged_bar_visitor *give, void *state)
{
    job *j = pool_job(frames->pool);
    buffer segment = {.pool = frames->pool};
    for (size_t i = 0; i < level->segments.count && !job_failed(j); i++) {
        if (!windows_touch(level->segments.items[i].touches, wanted))
            continue;
        const str bytes = block_read(&x->file, level->segments.items[i].block, &segment);
        merged_bar bar = {0};
        for (const char *at = bytes.ptr; at < str_end(bytes);) {
            if (!take_bar(&at, str_end(bytes), dict_count(frames), &bar))
                return refuse_index(j);
            if (bar.end > wanted.from && bar.start < wanted.until)
                give(state, &bar);
        }
    }
    return !job_failed(j);
}
