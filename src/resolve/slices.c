/* Pairs each thread's B and E events, in time order, into slices. */
#include "resolve/open_halves.h"
#include "resolve/steps.h"
#include "trace/args.h"
#include "trace/file_lanes.h"
#include "trace/half_lanes.h"

enum { MOST_HELD_SLICES = 256 };

typedef struct {
    trace *trace;
    uint32_t thread;
    open_halves open;
    buffer scratch, args;
    bool is_binary;
    bool makes_slices;       /* or it pairs only for the sizes, or for a second pass */
    int64_t last_ended_task; /* the latest start of one on the thread, or UNKNOWN */

    /* An outline needs no inner slices, so each waits here for one that ends around it. */
    bool is_outlined;
    VEC(record) held;
} pairing;

static void merge_detail(slice_detail *into, slice_detail from)
{
    into->frame = from.frame != NO_ID ? from.frame : into->frame;
    into->text = from.text != NO_ID ? from.text : into->text;
    into->elements = from.elements != UNKNOWN ? from.elements : into->elements;
    into->heap_before = from.heap_before != UNKNOWN ? from.heap_before : into->heap_before;
    into->heap_after = from.heap_after != UNKNOWN ? from.heap_after : into->heap_after;
}

static event_class classes_of(const pairing *p, const slice_record *s)
{
    return p->trace->label_classes[s->label.id];
}

static void add_held_slices(pairing *p)
{
    for (size_t i = 0; i < p->held.count; i++)
        add_to_lane(p->trace, lane_of(p->thread, LANE_SLICES), p->held.items[i]);
    p->held.count = 0;
}

static bool lies_within(const record *inner, const record *outer)
{
    return record_before(outer, inner) && inner->time + inner->dur <= outer->time + outer->dur;
}

static bool add_slice(pairing *p, const slice_record *s)
{
    if (!p->makes_slices)
        return true;
    const record packed = slice_pack(s, &p->scratch);
    while (p->held.count && lies_within(&VEC_LAST(p->held), &packed))
        p->held.count--;
    if (!p->is_outlined || packed.blob_len)
        return add_to_lane(p->trace, lane_of(p->thread, LANE_SLICES), packed);
    if (p->held.count == MOST_HELD_SLICES)
        add_held_slices(p);
    return VEC_PUSH(p->open.pool, p->held, packed);
}

static bool note_halves(pairing *p, const slice_record *s, uint64_t end_offset)
{
    return note_pair(p->trace, (event_pair){s->start, s->dur, s->offset, end_offset, p->thread,
                                            .label = s->label, .args = s->arg});
}

static void warn(const pairing *p, warning_kind kind, uint64_t offset)
{
    if (p->makes_slices)
        warning_add(&p->trace->job->warnings, kind, offset);
}

static void note_size(pairing *p, const slice_record *s, uint64_t bytes)
{
    if (p->is_binary)
        note_binary_size(p->trace, (event_size){s->start, s->dur, (int64_t)bytes, s->offset,
                                                p->thread, s->label});
}

static void note_whole(pairing *p, whole_slice whole)
{
    if (p->is_binary)
        note_for_second_pass(p->trace, whole);
}

static int64_t exact_time(const slice_half *half)
{
    return half->slice.start + (half->rounding ? half->rounding - 1 : 0);
}

static void close_slice(pairing *p, const slice_half *begin, const slice_half *ending)
{
    slice_record s = begin->slice;
    const slice_record *end = &ending->slice;
    slice_detail detail;
    if (s.detail || end->detail) {
        detail = slice_record_detail(&s);
        merge_detail(&detail, slice_record_detail(end));
        s.detail = &detail;
    }
    s.dur = max64(0, exact_time(ending) - exact_time(begin));
    /* These two rules are those of Perfetto's JSON export. */
    const bool is_instant = p->is_binary && s.dur == 0;
    if (begin->rounding | ending->rounding) {
        s.start -= s.start % US;
        s.dur -= s.dur % US;
    }
    s.cpu = s.cpu != UNKNOWN && end->cpu >= s.cpu ? end->cpu - s.cpu : UNKNOWN;
    note_size(p, &s, (uint64_t)begin->extras.bytes + ending->extras.bytes);
    note_whole(p, (whole_slice){s.offset, s.start, s.dur, s.cpu, is_instant, ending->extras.args});
    if (is_instant)
        return;
    if (classes_of(p, &s) & IS_TASK)
        p->last_ended_task = max64(p->last_ended_task, s.start);
    if (p->trace->needs & NEED_ARG)
        s.arg = trace_merge_args(p->trace, s.arg, end->arg, &p->args);
    if (add_slice(p, &s) && !p->is_binary)
        note_halves(p, &s, end->offset);
}

/* The open slices that start at `start` or later were still running at `end`. */
typedef struct {
    int64_t start, end;
} still_running;

#define NOTHING_RUNNING ((still_running){INT64_MAX, INT64_MAX})

static int64_t last_moment_of_process(const trace *t, uint32_t thread)
{
    int64_t last = UNKNOWN;
    for (const thread_info *own = t->threads.items; own < t->threads.items + t->threads.count;
         own++)
        if (own->events && own->process == t->threads.items[thread].process)
            last = max64(last, own->last_moment);
    return last;
}

/* Chrome loses some ends, and extending such a slice invents a task. A thread hangs only if its
 * last task is open, with work open inside it. That task may be written under two names. */
static still_running find_hang(const pairing *p)
{
    bool is_working = false;
    int64_t start = UNKNOWN;
    uint32_t inner_task = NO_ID;
    for (const open_half *open = open_halves_newest(&p->open); open;
         open = open_halves_older(&p->open, open)) {
        const slice_record s = slice_half_unpack(&open->begin).slice;
        const activity work = activity_of(classes_of(p, &s));
        if (!(classes_of(p, &s) & IS_TASK)) {
            is_working |=
                start == UNKNOWN && (work == ACTIVITY_SCRIPTING || work == ACTIVITY_RENDERING);
            continue;
        }
        if (s.start < p->last_ended_task || s.label.id == inner_task)
            break;
        start = s.start;
        if (inner_task != NO_ID)
            break;
        inner_task = s.label.id;
    }
    if (!is_working || start == UNKNOWN)
        return NOTHING_RUNNING;
    const int64_t end = last_moment_of_process(p->trace, p->thread);
    return end - start > LONG_TASK ? (still_running){start, end} : NOTHING_RUNNING;
}

/* Where another writer died, the open slices are what it was doing. A cut has the ends of all that
 * was running, and may lack the later tasks that rule a hang out. */
static still_running find_running(const pairing *p)
{
    const trace *t = p->trace;
    if (!t->loses_ends)
        return t->left_open ? (still_running){INT64_MIN, t->end} : NOTHING_RUNNING;
    return t->cut.json.len ? NOTHING_RUNNING : find_hang(p);
}

static bool close_without_end(pairing *p, slice_half begin, still_running running)
{
    trace *t = p->trace;
    slice_record s = begin.slice;
    note_size(p, &s, begin.extras.bytes);
    const bool is_running = s.start >= running.start;
    s.cpu = UNKNOWN;
    warn(p, is_running ? WARN_UNFINISHED : WARN_UNCLOSED_BEGIN, s.offset);
    if (!is_running || !p->makes_slices)
        return add_slice(p, &s);
    s.dur = max64(0, running.end - s.start);
    const unfinished_slice unfinished = {s.start, s.dur, s.offset, p->thread, s.label};
    return add_slice(p, &s) &&
           add_to_lane(t, LANE_UNFINISHED, unfinished_slice_pack(&unfinished)) &&
           note_halves(p, &s, s.offset);
}

static void take_half(pairing *p, const record *r)
{
    const slice_half half = slice_half_unpack(r);
    const slice_record *s = &half.slice;
    open_half *open = s->is_end ? open_halves_ended_by(&p->open, s->label) : NULL;
    if (!s->is_end) {
        open_halves_push_labelled(&p->open, r, s->label);
    } else if (open) {
        const slice_half begin = slice_half_unpack(&open->begin);
        close_slice(p, &begin, &half);
        open_halves_remove(&p->open, open);
    } else {
        warn(p, WARN_ORPHAN_END, s->offset);
        note_size(p, s, half.extras.bytes);
        note_whole(p, (whole_slice){s->offset});
    }
}

bool resolve_slices(trace *t)
{
    pool *memory = pool_create(t->job, "open slices");
    pairing p = {t,
                 .open = {t, memory},
                 .scratch.pool = memory,
                 .args.pool = memory,
                 .is_binary = t->facts.format == FORMAT_PERFETTO,
                 .makes_slices = t->needs & (NEED_SLICES | NEED_HALVES)};
    spool_cursor halves = {.pool = memory};
    for (size_t i = 0; i < t->thread_order.count && !job_failed(t->job); i++) {
        p.thread = t->thread_order.items[i];
        if (spool_count(&t->spool, lane_of(p.thread, LANE_HALVES)) == 0)
            continue;
        p.last_ended_task = t->threads.items[p.thread].last_whole_task;
        p.is_outlined = outlines_have(&t->outlines, p.thread);
        spool_cursor_open(&halves, &t->spool, lane_of(p.thread, LANE_HALVES));
        for (const record *r; !job_failed(t->job) && (r = spool_cursor_next(&halves));)
            take_half(&p, r);
        const still_running running = find_running(&p);
        for (open_half *open; (open = open_halves_newest(&p.open));
             open_halves_remove(&p.open, open))
            close_without_end(&p, slice_half_unpack(&open->begin), running);
        add_held_slices(&p);
    }
    pool_destroy(memory);
    return !job_failed(t->job);
}
