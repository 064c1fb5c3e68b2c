/* Pairs each thread's B and E events, in time order, into slices. */
#include "resolve/open_halves.h"
#include "resolve/steps.h"
#include "trace/args.h"
#include "trace/file_lanes.h"

/* How many open slices an E tries before it counts as an orphan. The first of its name is the right
 * one unless categories differ, so only a hostile file comes near this. */
enum { MOST_TRIES = 256 };

typedef struct {
    trace *trace;
    uint32_t thread;
    open_halves open;
    buffer scratch, args;
    bool is_chromes;
    int64_t last_ended_task; /* the latest start of one on the thread, or UNKNOWN */
} pairing;

static uint64_t hash_of_name(const pairing *p, text_ref label)
{
    return hash_key(p->trace->job->resources->hash_seed,
                    (dict_key){.a = trace_label_name(p->trace, label)});
}

static bool same_or_absent(str a, str b)
{
    return a.len == 0 || b.len == 0 || str_equal(a, b);
}

static bool is_ended_by(const trace *t, const open_half *open, text_ref end)
{
    const text_ref begin = slice_unpack(&open->begin).label;
    return (begin.id == end.id && begin.text.len == 0) ||
           (same_or_absent(trace_label_name(t, begin), trace_label_name(t, end)) &&
            same_or_absent(trace_label_category(t, begin.id), trace_label_category(t, end.id)));
}

static open_half *find_begin(pairing *p, text_ref label)
{
    open_half *open = open_halves_newest(&p->open);
    if (open && is_ended_by(p->trace, open, label))
        return open;
    const open_list among = trace_label_name(p->trace, label).len ? AMONG_NAMESAKES : AMONG_ALL;
    if (among == AMONG_NAMESAKES)
        open = open_halves_newest_named(&p->open, hash_of_name(p, label));
    for (int tries = 0; open && tries < MOST_TRIES; tries++) {
        if (is_ended_by(p->trace, open, label))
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

static event_class classes_of(const pairing *p, const slice_record *s)
{
    return p->trace->label_classes[s->label.id];
}

static bool add_slice(pairing *p, const slice_record *s)
{
    return add_to_lane(p->trace, lane_of(p->thread, LANE_SLICES), slice_pack(s, &p->scratch));
}

static bool note_halves(pairing *p, const slice_record *s, uint64_t end_offset)
{
    return note_pair(p->trace, (event_pair){s->start, s->dur, s->offset, end_offset, p->thread,
                                            .label = s->label, .args = s->arg});
}

/* What the args of the end say replaces what those of the begin did. */
static bool close_slice(pairing *p, slice_record s, const slice_record *end)
{
    slice_detail detail = slice_record_detail(&s);
    merge_detail(&detail, slice_record_detail(end));
    s.detail = s.detail || end->detail ? &detail : NULL;
    s.dur = end->start - s.start;
    if (classes_of(p, &s) & IS_TASK)
        p->last_ended_task = max64(p->last_ended_task, s.start);
    s.cpu = s.cpu != UNKNOWN && end->cpu >= s.cpu ? end->cpu - s.cpu : UNKNOWN;
    s.arg = trace_merge_args(p->trace, s.arg, end->arg, &p->args);
    return add_slice(p, &s) && note_halves(p, &s, end->offset);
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
         open = open_halves_older(&p->open, open, AMONG_ALL)) {
        const slice_record s = slice_unpack(&open->begin);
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
    if (!p->is_chromes)
        return t->left_open ? (still_running){INT64_MIN, t->end} : NOTHING_RUNNING;
    return t->cut.json.len ? NOTHING_RUNNING : find_hang(p);
}

static bool close_without_end(pairing *p, slice_record s, still_running running)
{
    trace *t = p->trace;
    const bool is_running = s.start >= running.start;
    s.cpu = UNKNOWN;
    warning_add(&t->job->warnings, is_running ? WARN_UNFINISHED : WARN_UNCLOSED_BEGIN, s.offset);
    if (!is_running)
        return add_slice(p, &s);
    s.dur = max64(0, running.end - s.start);
    const unfinished_slice unfinished = {s.start, s.dur, s.offset, p->thread, s.label};
    return add_slice(p, &s) &&
           add_to_lane(t, LANE_UNFINISHED, unfinished_slice_pack(&unfinished)) &&
           note_halves(p, &s, s.offset);
}

static void take_half(pairing *p, const record *r)
{
    const slice_record half = slice_unpack(r);
    open_half *begin = half.is_end ? find_begin(p, half.label) : NULL;
    if (!half.is_end) {
        open_halves_push(&p->open, r, hash_of_name(p, half.label));
    } else if (begin) {
        close_slice(p, slice_unpack(&begin->begin), &half);
        open_halves_remove(&p->open, begin);
    } else {
        warning_add(&p->trace->job->warnings, WARN_ORPHAN_END, half.offset);
    }
}

static bool is_chromes(const trace *t)
{
    /* tsc writes Chrome's first event too, so that DevTools opens its traces. */
    bool found = trace_has_tracing_start(t) && t->producer != PRODUCER_TSC;
    for (size_t i = 0; !found && i < t->thread_order.count; i++) {
        const str name = t->threads.items[t->thread_order.items[i]].name;
        found = str_is(name, "CrRendererMain") || str_is(name, "CrBrowserMain");
    }
    return found;
}

bool resolve_slices(trace *t)
{
    pool *memory = pool_create(t->job, "open slices");
    pairing p = {t, .open.pool = memory, .scratch.pool = memory, .args.pool = memory,
                 .is_chromes = is_chromes(t)};
    spool_cursor halves = {.pool = memory};
    for (size_t i = 0; i < t->thread_order.count && !job_failed(t->job); i++) {
        p.thread = t->thread_order.items[i];
        if (spool_count(&t->spool, lane_of(p.thread, LANE_HALVES)) == 0)
            continue;
        p.last_ended_task = t->threads.items[p.thread].last_whole_task;
        spool_cursor_open(&halves, &t->spool, lane_of(p.thread, LANE_HALVES));
        for (const record *r; !job_failed(t->job) && (r = spool_cursor_next(&halves));)
            take_half(&p, r);
        const still_running running = find_running(&p);
        for (open_half *open; (open = open_halves_newest(&p.open));
             open_halves_remove(&p.open, open))
            close_without_end(&p, slice_unpack(&open->begin), running);
    }
    pool_destroy(memory);
    return !job_failed(t->job);
}
