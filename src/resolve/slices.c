/* Pairs each thread's B and E events, in time order, into slices. */
#include "resolve/open_halves.h"

/* How many open slices an E tries before it counts as an orphan. The first of its name is the right
 * one unless categories differ, so only a hostile file comes near this. */
enum { MOST_TRIES = 256 };

typedef struct {
    trace *trace;
    uint32_t thread;
    open_halves open;
    bool writer_died;
} pairing;

static uint64_t hash_of_name(const pairing *p, uint32_t label)
{
    return hash_key(p->trace->job->resources->hash_seed,
                    (dict_key){.a = trace_label_name(p->trace, label)});
}

static bool same_or_absent(str a, str b)
{
    return a.len == 0 || b.len == 0 || str_equal(a, b);
}

static bool ends(const pairing *p, const open_half *open, uint32_t end_label)
{
    const dict_key begin = dict_get(&p->trace->labels, open->begin.label),
                   end = dict_get(&p->trace->labels, end_label);
    return open->begin.label == end_label ||
           (same_or_absent(begin.a, end.a) && same_or_absent(begin.b, end.b));
}

static open_half *find_begin(pairing *p, uint32_t label)
{
    open_half *open = open_halves_newest(&p->open);
    if (open && ends(p, open, label))
        return open;
    const open_list among = trace_label_name(p->trace, label).len ? AMONG_NAMESAKES : AMONG_ALL;
    if (among == AMONG_NAMESAKES)
        open = open_halves_newest_named(&p->open, hash_of_name(p, label));
    for (int tries = 0; open && tries < MOST_TRIES; tries++) {
        if (ends(p, open, label))
            return open;
        open = open_halves_older(&p->open, open, among);
    }
    return NULL;
}

static void merge_detail(slice_detail *into, slice_detail from)
{
    into->frame = from.frame != NO_ID ? from.frame : into->frame;
    into->text = from.text != NO_ID ? from.text : into->text;
    into->elements = from.elements != UNKNOWN ? from.elements : into->elements;
    into->heap_before = from.heap_before != UNKNOWN ? from.heap_before : into->heap_before;
    into->heap_after = from.heap_after != UNKNOWN ? from.heap_after : into->heap_after;
}

bool trace_note_pair(trace *t, pair_kind kind, uint32_t thread, const record *whole,
                     uint64_t partner_offset)
{
    return !(t->needs & NEED_PAIRS) || spool_add(&t->spool, LANE_PAIRS,
                                                 &(record){.time = whole->time,
                                                           .dur = whole->dur,
                                                           .order = whole->order / 2,
                                                           .cpu = kind,
                                                           .value = (int64_t)partner_offset,
                                                           .label = whole->label,
                                                           .thread = thread});
}

static bool add_slice(pairing *p, open_half *open, record slice)
{
    slice.blob = (const char *)&open->detail;
    open_halves_remove(&p->open, open);
    return spool_add(&p->trace->spool, lane_of(p->thread, LANE_SLICES), &slice);
}

static bool close_slice(pairing *p, open_half *open, const record *end)
{
    record slice = open->begin;
    slice.dur = end->time - slice.time;
    slice.cpu = slice.cpu != UNKNOWN && end->cpu >= slice.cpu ? end->cpu - slice.cpu : UNKNOWN;
    slice.value = end->value ? end->value : slice.value;
    slice.blob_len |= end->blob_len;
    merge_detail(&open->detail, detail_of(end));
    return add_slice(p, open, slice) &&
           trace_note_pair(p->trace, PAIR_OF_HALVES, p->thread, &slice, end->order / 2);
}

/* Chrome loses some ends, and extending such a slice invents a task. But where the writer died, the
 * open slices are what it was doing. */
static bool close_without_end(pairing *p, open_half *open)
{
    trace *t = p->trace;
    record slice = open->begin;
    slice.cpu = UNKNOWN;
    warning_add(&t->job->warnings, p->writer_died ? WARN_UNFINISHED : WARN_UNCLOSED_BEGIN,
                slice.order / 2);
    if (!p->writer_died)
        return add_slice(p, open, slice);
    slice.dur = max64(0, t->end - slice.time);
    const record unfinished = {.time = (int64_t)(slice.order / 2),
                               .dur = slice.dur,
                               .cpu = slice.time,
                               .label = slice.label,
                               .thread = p->thread};
    return add_slice(p, open, slice) && spool_add(&t->spool, LANE_UNFINISHED, &unfinished) &&
           trace_note_pair(t, PAIR_OF_HALVES, p->thread, &slice, slice.order / 2);
}

static bool take_half(pairing *p, const record *half)
{
    if (half->order % 2 == 0)
        return open_halves_push(&p->open, half, hash_of_name(p, half->label)) != NULL;
    open_half *begin = find_begin(p, half->label);
    if (!begin)
        warning_add(&p->trace->job->warnings, WARN_ORPHAN_END, half->order / 2);
    return !begin || close_slice(p, begin, half);
}

static bool is_chromes(const trace *t)
{
    bool found = trace_has_tracing_start(t);
    for (size_t i = 0; !found && i < t->thread_order.count; i++) {
        const str name = t->threads.items[t->thread_order.items[i]].name;
        found = str_is(name, "CrRendererMain") || str_is(name, "CrBrowserMain");
    }
    return found;
}

bool trace_pair_slices(trace *t)
{
    pool *memory = pool_create(t->job, "open slices");
    pairing p = {.trace = t, .open.pool = memory, .writer_died = t->left_open && !is_chromes(t)};
    spool_cursor halves = {.pool = memory};
    bool ok = memory != NULL;
    for (size_t i = 0; ok && i < t->thread_order.count; i++) {
        p.thread = t->thread_order.items[i];
        if (spool_count(&t->spool, lane_of(p.thread, LANE_HALVES)) == 0)
            continue;
        ok = spool_cursor_open(&halves, &t->spool, lane_of(p.thread, LANE_HALVES));
        for (const record *half; ok && (half = spool_cursor_next(&halves));)
            ok = take_half(&p, half);
        while (ok && p.open.count)
            ok = close_without_end(&p, open_halves_newest(&p.open));
    }
    pool_destroy(memory);
    return ok;
}
