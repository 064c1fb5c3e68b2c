#include "collect/pairing.h"

#include "trace/adding.h"
#include "trace/args.h"

enum { MOST_HELD_SLICES = 256 };

pairing pairing_for(trace *t, pool *p, uint32_t thread, bool is_binary)
{
    return (pairing){t,
                     thread,
                     {t, p},
                     .scratch.pool = p,
                     .args.pool = p,
                     .is_binary = is_binary,
                     .makes_slices = t->needs & (NEED_SLICES | NEED_HALVES),
                     .last_ended_task = UNKNOWN,
                     .last_half.time = INT64_MIN};
}

static void merge_detail(slice_detail *into, slice_detail from)
{
    into->frame = from.frame != NO_ID ? from.frame : into->frame;
    into->text = from.text != NO_ID ? from.text : into->text;
    into->elements = from.elements != UNKNOWN ? from.elements : into->elements;
    into->heap_before = from.heap_before != UNKNOWN ? from.heap_before : into->heap_before;
    into->heap_after = from.heap_after != UNKNOWN ? from.heap_after : into->heap_after;
}

void pairing_add_held_slices(pairing *p)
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
    if (!outlines_have(&p->trace->outlines, p->thread) || packed.blob_len)
        return add_to_lane(p->trace, lane_of(p->thread, LANE_SLICES), packed);
    if (p->held.count == MOST_HELD_SLICES)
        pairing_add_held_slices(p);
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

static void close_slice(pairing *p, const slice_half *begin, const slice_half *ending, bool is_task)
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
    if (is_task)
        p->last_ended_task = max64(p->last_ended_task, s.start);
    if (p->trace->needs & NEED_ARG)
        s.arg = trace_merge_args(p->trace, s.arg, end->arg, &p->args);
    if (add_slice(p, &s) && !p->is_binary)
        note_halves(p, &s, end->offset);
}

bool pairing_close_without_end(pairing *p, slice_half begin, still_running running)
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

static void take_end(pairing *p, const record *r)
{
    const slice_half half = slice_half_unpack(r);
    const slice_record *s = &half.slice;
    open_half *open = open_halves_ended_by(&p->open, s->label);
    if (open) {
        const slice_half begin = slice_half_unpack(&open->begin);
        close_slice(p, &begin, &half, open->is_task);
        open_halves_remove(&p->open, open);
    } else {
        warn(p, WARN_ORPHAN_END, s->offset);
        note_size(p, s, half.extras.bytes);
        note_whole(p, (whole_slice){s->offset});
    }
}

void pairing_take_half(pairing *p, const record *r, bool is_task)
{
    if (slice_half_unpack(r).slice.is_end) {
        take_end(p, r);
        return;
    }
    open_half *open = open_halves_push_labelled(&p->open, r, slice_unpack(r).label);
    if (open)
        open->is_task = is_task;
}

NEVER_INLINE static pairing *start_early(trace *t, uint32_t thread)
{
    pool *p = t->early.pool ? t->early.pool : (t->early.pool = pool_create(t->job, "open slices"));
    pairing *own = POOL_NEW(p, pairing);
    if (!own || !VEC_COVER(p, t->early.by_thread, thread))
        return NULL;
    *own = pairing_for(t, p, thread, true);
    return t->early.by_thread.items[thread] = own;
}

void pair_early(trace *t, uint32_t thread, const record *half, bool is_task)
{
    pairing *p = thread < t->early.by_thread.count ? t->early.by_thread.items[thread] : NULL;
    if (UNLIKELY(!p) && !(p = start_early(t, thread)))
        return;
    if (UNLIKELY(record_before(half, &p->last_half))) {
        t->early.has_failed = true;
        return;
    }
    p->last_half.time = half->time;
    p->last_half.order = half->order;
    /* An end without a begin counts only if its thread turns out to have other events. */
    if (UNLIKELY(p->open.count == 0 && slice_half_unpack(half).slice.is_end))
        add_to_lane(t, lane_of(thread, LANE_HALVES), *half);
    else
        pairing_take_half(p, half, is_task);
}
