#include "trace/samples.h"

#include "base/sort.h"
#include "trace/sample_blocks.h"

/* A gap may follow each. */
enum { SAMPLES_AT_ONCE = MOST_SAMPLES_IN_BLOCK / 2 };

struct sample_cursor {
    const trace *trace;
    stack_table *stacks;
    pool *pool;
    const profile *profile;

    /* File order */
    number_reader nodes, times, lines, columns;
    uint64_t zipped, unknown;
    int64_t clock, even_step;

    /* Time order: through a sliding window, or through the spool */
    VEC(sample) window, scratch;
    size_t window_at, held_back;
    spool_cursor sorted;
    bool from_spool;

    /* A sample's length is known only with the next, so the last of each read waits for another. */
    sample ready[SAMPLES_AT_ONCE + 1];
    sample *with_gaps; /* the same, with an (idle) in each gap */
    sample waiting;
    uint64_t timed;
    int64_t first_time, time_in_gaps;
    uint32_t stack_before, last_without_gc;
    bool ended;
};

sample_cursor *sample_cursor_create(pool *p, stack_table *stacks)
{
    sample_cursor *c = POOL_NEW(p, sample_cursor);
    if (c) {
        c->trace = stacks->trace;
        c->stacks = stacks;
        c->pool = c->sorted.pool = p;
    }
    return c;
}

NEVER_INLINE static uint32_t unknown_stack(sample_cursor *c)
{
    c->unknown++;
    return c->trace->unknown_stack;
}

static uint32_t position_of(int64_t value)
{
    return value > 0 && value < INT32_MAX ? (uint32_t)value : 0;
}

static void zip_positions(sample_cursor *c, sample *into, size_t count)
{
    int64_t values[SAMPLES_AT_ONCE];
    for (size_t i = 0, got = number_reader_take(&c->lines, values, count); i < got; i++)
        into[i].line = position_of(values[i]);
    for (size_t i = 0, got = number_reader_take(&c->columns, values, count); i < got; i++)
        into[i].column = position_of(values[i]);
}

/* Joins the separate arrays of the file. */
static size_t zip(sample_cursor *c, sample *into, size_t most)
{
    int64_t ids[SAMPLES_AT_ONCE], times[SAMPLES_AT_ONCE];
    const size_t count = number_reader_take(&c->nodes, ids, min_size(most, SAMPLES_AT_ONCE));
    const size_t timed = number_reader_take(&c->times, times, count);
    const call_tree *tree = c->profile->tree;
    const bool absolute = c->profile->absolute_times;
    int64_t clock = c->clock;
    for (size_t i = 0; i < count; i++) {
        const uint32_t found = call_tree_find(tree, ids[i]);
        clock = UNLIKELY(i >= timed) ? clock + c->even_step
                : absolute           ? times[i]
                                     : clock + times[i];
        if (UNLIKELY(!time_in_limits(clock)))
            clock = time_clamp(clock);
        into[i] = (sample){
            .time = clock, .stack = LIKELY(found != NO_ID) ? found : unknown_stack(c), .count = 1};
    }
    c->clock = clock;
    c->zipped += count;
    if (c->profile->lines.count)
        zip_positions(c, into, count);
    return count;
}

size_t sample_cursor_read_unsorted(sample_cursor *c, const sample **samples)
{
    *samples = c->ready;
    return c->ended ? 0 : zip(c, c->ready, SAMPLES_AT_ONCE);
}

/* Samples whose times are missing share what is left of the recording, or keep the pace so far. */
static int64_t even_step(const profile *p)
{
    const int64_t missing = (int64_t)p->nodes.count - (int64_t)p->times.count;
    const int64_t last = p->times.count == 0 ? p->start
                         : p->absolute_times ? p->all_times.sum
                                             : time_clamp(p->start + p->all_times.sum);
    if (missing > 0 && p->end != UNKNOWN && p->end > last)
        return time_clamp((p->end - last) / missing);
    return p->times.count > 1 ? time_clamp((p->all_times.most - p->all_times.least) /
                                           (int64_t)(p->times.count - 1))
                              : 0;
}

static void warn_of_unknown(const sample_cursor *c, uint64_t count)
{
    if (count)
        job_warn_at_least(pool_job(c->pool), WARN_UNKNOWN_NODE, NO_OFFSET, count);
}

void sample_cursor_open_within(sample_cursor *c, uint32_t thread, time_window wanted)
{
    const trace *t = c->trace;
    const profile *p = c->profile = trace_profile_of(t, thread);
    c->ended = !p || t->threads.items[thread].samples == 0;
    c->zipped = c->unknown = c->timed = c->window.count = c->window_at = c->held_back = 0;
    c->time_in_gaps = c->stack_before = c->last_without_gc = 0;
    if (c->ended)
        return;
    if (p->is_in_blocks) {
        /* The last block gives this warning, and may now be left out. */
        if (wanted.until != ALL_TIME.until)
            warn_of_unknown(c, p->unknown_samples);
        spool_cursor_open_within(&c->sorted, &t->spool, lane_of(thread, LANE_SAMPLES), wanted);
        return;
    }
    number_reader_open(&c->nodes, c->pool, &t->spool.store, &p->nodes);
    number_reader_open(&c->times, c->pool, &t->spool.store, &p->times);
    number_reader_open(&c->lines, c->pool, &t->spool.store, &p->lines);
    number_reader_open(&c->columns, c->pool, &t->spool.store, &p->columns);
    c->even_step = even_step(p);
    c->clock = p->times.count || p->untimed ? p->start : time_clamp(p->start - c->even_step);

    c->from_spool = profile_needs_sorting(p);
    if (c->from_spool)
        c->ended = !spool_cursor_open_settled(&c->sorted, &t->spool, lane_of(thread, LANE_SAMPLES));
}

void sample_cursor_open(sample_cursor *c, uint32_t thread)
{
    sample_cursor_open_within(c, thread, ALL_TIME);
}

ALWAYS_INLINE bool sample_before(const sample *a, const sample *b, const void *unused)
{
    (void)unused;
    return a->time < b->time;
}

DEFINE_SORT(sort_samples, sample, sample_before)

/* Sorts the next stretch, and holds back the part of it that later samples may still precede. */
static bool slide_window(sample_cursor *c)
{
    const size_t reach = profile_reorder_window(pool_job(c->pool)->resources->tuning.sample_block);
    const size_t size = min_size(4 * reach, c->profile->nodes.count);
    if (!VEC_RESERVE(c->pool, c->window, size) || !VEC_RESERVE(c->pool, c->scratch, size))
        return false;
    memmove(c->window.items, c->window.items + c->window_at, c->held_back * sizeof(sample));
    size_t count = c->held_back;
    for (size_t got = 1; got && count < size; count += got)
        got = zip(c, c->window.items + count, size - count);
    sort_samples(c->window.items, count, c->scratch.items, NULL);
    c->held_back = c->zipped < c->profile->nodes.count && count == size ? reach : 0;
    c->window.count = count - c->held_back;
    c->window_at = 0;
    return c->window.count > 0;
}

static size_t read_sorted(sample_cursor *c, sample *into)
{
    size_t count = 0;
    if (c->from_spool) {
        for (const record *r; count < SAMPLES_AT_ONCE && (r = spool_cursor_next(&c->sorted));
             count++) {
            into[count] = sample_unpack(r);
            c->unknown += into[count].stack == c->trace->unknown_stack;
        }
    } else if (!c->profile->all_times.steps_back) {
        count = zip(c, into, SAMPLES_AT_ONCE);
    } else if (c->window_at < c->window.count || slide_window(c)) {
        count = min_size(SAMPLES_AT_ONCE, c->window.count - c->window_at);
        memcpy(into, c->window.items + c->window_at, count * sizeof *into);
        c->window_at += count;
    }
    return count;
}

/* A lone (program) between two samples of one call is a stack that V8 failed to walk. A collection
 * is charged to the code that was running before it. */
NEVER_INLINE static void restack(sample_cursor *c, sample *s, const sample *next)
{
    const trace *t = c->trace;
    const call_stack own = t->stacks.items[s->stack];
    if (own.kind == STACK_PROGRAM && next && c->stack_before != ROOT_STACK) {
        const call_stack *before = &t->stacks.items[c->stack_before],
                         *after = &t->stacks.items[next->stack];
        if (before->kind == STACK_CODE && after->kind == STACK_CODE &&
            before->outermost == after->outermost)
            s->stack = c->stack_before;
    }
    if (own.kind != STACK_GC) {
        c->last_without_gc = s->stack;
    } else if (own.parent == ROOT_STACK && c->last_without_gc != ROOT_STACK) {
        const uint32_t stacked =
            stack_with_frame(c->stacks, c->last_without_gc, own.frame, STACK_GC);
        s->stack = stacked == NO_ID ? s->stack : stacked;
    }
}

ALWAYS_INLINE void settle(sample_cursor *c, sample *s, const sample *next)
{
    const uint32_t written = s->stack;
    const stack_kind kind = c->trace->stacks.items[written].kind;
    if (UNLIKELY(kind == STACK_PROGRAM || kind == STACK_GC))
        restack(c, s, next);
    else
        c->last_without_gc = written;
    c->stack_before = written;
}

/* Without samples there is no timeline; the hits are laid end to end. */
static size_t read_hits(sample_cursor *c)
{
    const profile *p = c->profile;
    const int64_t length = p->end == UNKNOWN ? 0 : max64(0, p->end - p->start);
    size_t count = 0;
    for (; count < SAMPLES_AT_ONCE && c->zipped < p->tree->hits.count; count++) {
        const line_ticks *hits = &p->tree->hits.items[c->zipped++];
        c->timed += hits->ticks;
        const int64_t end =
            p->start + scale_by(length, (int64_t)c->timed,
                                (int64_t)c->trace->threads.items[p->thread].samples);
        c->ready[count] = (sample){c->clock, end - c->clock, hits->node, hits->ticks, 0, 0};
        c->clock = end;
    }
    return count;
}

static size_t read_last(sample_cursor *c)
{
    sample *last = &c->ready[0];
    c->ended = true;
    warn_of_unknown(c, c->unknown);
    if (c->timed == 0 || c->trace->cut.has_closing_samples ||
        c->trace->facts.format == FORMAT_HEAPPROFILE)
        return 0;
    int64_t interval = 0;
    if (c->timed > 1)
        interval = scale_by(last->time - c->first_time - c->time_in_gaps, 1, (int64_t)c->timed - 1);
    else if (c->profile->end != UNKNOWN)
        interval = max64(0, c->profile->end - last->time);
    last->dur = min64(interval, TIME_LIMIT - 1 - last->time);
    settle(c, last, NULL);
    return 1;
}

static bool has_room_for_gaps(sample_cursor *c)
{
    return c->with_gaps || (c->with_gaps = POOL_ARRAY(c->pool, sample, MOST_SAMPLES_IN_BLOCK));
}

static size_t fill_gaps(sample_cursor *c, size_t count, const sample **samples)
{
    const profile *p = c->profile;
    if (!has_room_for_gaps(c))
        return 0;
    sample *to = c->with_gaps;
    for (const sample *s = c->ready; s < c->ready + count; s++) {
        *to++ = *s;
        if (s->dur <= p->longest_interval)
            continue;
        to[-1].dur = p->usual_interval;
        *to = (sample){s->time + p->usual_interval, s->dur - p->usual_interval, p->idle_stack};
        c->time_in_gaps += to++->dur;
    }
    *samples = c->with_gaps;
    return (size_t)(to - c->with_gaps);
}

static size_t read_block(sample_cursor *c, const sample **samples)
{
    const record *block = has_room_for_gaps(c) ? spool_cursor_next(&c->sorted) : NULL;
    if (!block)
        return 0;
    warn_of_unknown(c, sample_block_warning(block));
    *samples = c->with_gaps;
    return sample_block_unpack(block, c->stacks, c->with_gaps);
}

size_t sample_cursor_read(sample_cursor *c, const sample **samples)
{
    *samples = c->ready;
    while (!c->ended && !job_failed(pool_job(c->pool))) {
        if (c->profile->is_in_blocks)
            return read_block(c, samples);
        if (c->profile->tree->hits.count)
            return read_hits(c);
        const size_t carried = c->timed > 0;
        c->ready[0] = c->waiting;
        const size_t got = read_sorted(c, c->ready + carried);
        if (got == 0)
            return read_last(c);
        if (!carried)
            c->first_time = c->ready[0].time;
        c->timed += got;
        const size_t count = carried + got - 1;
        for (sample *s = c->ready; s < c->ready + count; s++) {
            s->dur = s[1].time - s->time;
            settle(c, s, s + 1);
        }
        c->waiting = c->ready[count];
        if (count)
            return c->profile->idle_stack ? fill_gaps(c, count, samples) : count;
    }
    return 0;
}

void sample_cursor_pass_over_rest(sample_cursor *c)
{
    if (c->ended || c->profile->is_in_blocks)
        return;
    int64_t ids[SAMPLES_AT_ONCE];
    for (size_t count;
         !c->from_spool && (count = number_reader_take(&c->nodes, ids, SAMPLES_AT_ONCE));)
        for (size_t i = 0; i < count; i++)
            c->unknown += call_tree_find(c->profile->tree, ids[i]) == NO_ID;
    while (c->from_spool && read_sorted(c, c->ready))
        continue;
    c->ended = true;
    warn_of_unknown(c, c->unknown);
}
