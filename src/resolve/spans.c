/* Pairs the halves of async events into spans. Those that could be partners come out together. */
#include "collect/open_halves.h"
#include "resolve/steps.h"
#include "trace/args.h"
#include "trace/file_lanes.h"
#include "trace/span_lanes.h"

typedef struct {
    trace *trace;
    open_halves open;
    buffer args, packed, name;
    uint64_t next_offset, next_byte; /* of the spans on tracks; see format/whole_slices.h */
    int64_t longest_request;
    span oldest_unanswered; /* with a length up to the end of the recording */
} pairing;

static span_family family_of(const trace *t, const async_half *half)
{
    if (half->begun.kind != SPAN_ASYNC)
        return SPANS_OF_TIMINGS;
    const bool is_input = half->flags & HALF_IS_ON_TRACK
                              ? str_is(trace_label_name(t, half->begun.label), "EventTiming")
                              : half->name_hash == trace_hash_of_span_name(t, STR("EventTiming"));
    return is_input ? SPANS_OF_INPUTS : OTHER_SPANS;
}

static void count_unpaired(trace *t, span_family family, uint64_t offset)
{
    async_pairing *found = &t->pairing;
    if (found->unpaired[family]++ == 0 || offset < found->first_unpaired[family])
        found->first_unpaired[family] = offset;
    warning_add(&t->job->warnings, WARN_UNPAIRED_ASYNC, offset);
}

/* Where a span comes from, to find its track by. */
typedef struct {
    uint64_t offset, binary_track;
    bool is_needed; /* as a span */
} span_source;

ALWAYS_INLINE void close_span(pairing *p, span s, const span *end, span_source from)
{
    trace *t = p->trace;
    s.dur = end->start - s.start;
    /* resolve_includes() pairs these. */
    if (trace_traits(t)->writes_includes && (t->label_classes[s.label.id] & IS_INCLUDE))
        return;
    if (s.has_args)
        s.args = trace_merge_args(t, s.args, span_args(end), &p->args);
    if (s.kind == SPAN_ROUTE) {
        p->longest_request = max64(p->longest_request, s.dur);
        s.label = end->label.id == NAMELESS ? s.label : end->label;
        if (s.label.id != NAMELESS)
            add_to_lane(t, LANE_ROUTES, span_pack_with_args(&s, &p->packed));
        return;
    }
    if (t->needs & NEED_TRACKS)
        offer_to_tracks(t, (track_span){s, end->offset}, from.offset, from.binary_track);
    if (!from.is_needed)
        return;
    add_to_lane(t, LANE_SPANS, span_pack_with_args(&s, &p->packed));
    note_pair(t, (event_pair){s.start, s.dur, s.offset, end->offset, s.thread, .label = s.label,
                              .args = span_args(&s)});
}

/* The tracks of a binary trace. Every query pairs their halves, since that tells which events
 * Perfetto's JSON export would hold. */

static bool is_needed(const trace *t, const async_half *begin)
{
    return (begin->flags & HALF_IS_NEEDED) || trace_has_all_spans(t);
}

/* Does for a b, an e or an n what the collector does for other events. */
ALWAYS_INLINE void count_event(pairing *p, const async_half *begin, char phase, const span *at,
                               uint32_t bytes)
{
    trace *t = p->trace;
    text_ref label = begin->begun.label;
    const str name = trace_label_name(t, label);
    t->facts.events += phase == 'e';
    t->threads.items[begin->begun.thread].events += phase == 'e';
    if (phase != 'n')
        extent_include(&t->extent, &t->extent.generic, name, at->start, 0, p->next_byte);
    p->next_byte++;
    if ((begin->flags & HALF_LOST_PREFIX) && buffer_set(&p->name, STR(TIMER_PREFIX)) &&
        buffer_add_str(&p->name, name))
        label.text = buffer_str(&p->name);
    note_binary_size(t, (event_size){at->start, 0, bytes, at->offset, begin->begun.thread, label});
}

/* `end` is NULL if there is none. */
ALWAYS_INLINE void close_on_track(pairing *p, async_half begin, uint64_t offset,
                                  const async_half *end)
{
    trace *t = p->trace;
    span *s = &begin.begun, ending = end ? end->begun : *s;
    const span_source from = {s->offset, begin.key, is_needed(t, &begin)};
    const bool is_instant = end && ending.start == s->start;
    if ((begin.flags | (end ? end->flags : 0)) & HALF_IS_IN_MICROS) {
        s->start -= s->start % US;
        ending.start -= ending.start % US;
    }
    const half_extras of_end = end ? end->extras : (half_extras){0};
    note_for_second_pass(t,
                         (whole_slice){s->offset, s->start, end ? ending.start - s->start : UNKNOWN,
                                       UNKNOWN, is_instant, of_end.args, offset});
    s->offset = offset;
    ending.offset = offset + 1;
    if (!end && is_needed(t, &begin))
        count_unpaired(t, family_of(t, &begin), p->next_byte);
    count_event(p, &begin, is_instant ? 'n' : 'b', s, begin.extras.bytes + of_end.bytes);
    if (!end || (is_instant && s->kind != SPAN_MEASURE))
        return;
    if (is_instant)
        ending.offset = offset;
    else
        count_event(p, &begin, 'e', &ending, 0);
    if (from.is_needed || (t->needs & NEED_TRACK_SCOPES))
        close_span(p, *s, &ending, from);
}

ALWAYS_INLINE void take_end_on_track(pairing *p, const async_half *end)
{
    trace *t = p->trace;
    open_half *open = open_halves_ended_by(&p->open, end->begun.label);
    if (open) {
        close_on_track(p, async_half_unpack(&open->begin), open->span_offset, end);
        open_halves_remove(&p->open, open);
        return;
    }
    count_unpaired(t, SPANS_OF_READER, end->begun.offset);
    if (t->needs & NEED_SIZES)
        note_binary_size(t, (event_size){UNKNOWN,
                                         0,
                                         end->extras.bytes,
                                         end->begun.offset,
                                         dict_add(&t->thread_ids, (dict_key){STR("0"), STR("0")}),
                                         {NAMELESS, STR("(skipped packets)")}});
}

/* Halves with ids, and what they share with the others */

/* The halves of a route are copies of those of a span, which are counted. */
static void count_if_unpaired_span(trace *t, const async_half *half)
{
    if (half->begun.kind != SPAN_ROUTE)
        count_unpaired(t, family_of(t, half), half->begun.offset);
}

ALWAYS_INLINE void take_end(pairing *p, const async_half *end)
{
    trace *t = p->trace;
    open_half *begin = end->name_hash ? open_halves_newest_named(&p->open, end->name_hash)
                                      : open_halves_newest(&p->open);
    if (!begin) {
        count_if_unpaired_span(t, end);
        return;
    }
    const async_half first = async_half_unpack(&begin->begin);
    if (first.name_hash != end->name_hash || first.begun.kind != end->begun.kind)
        t->pairing.crosses_families |= family_of(t, &first) != family_of(t, end);
    close_span(p, first.begun, &end->begun, (span_source){first.begun.offset, 0, true});
    open_halves_remove(&p->open, begin);
}

ALWAYS_INLINE void take_begin(pairing *p, const record *r, const async_half *begin)
{
    open_half *open;
    if (!(begin->flags & HALF_IS_ON_TRACK)) {
        open_halves_push(&p->open, r, begin->name_hash);
    } else if ((open = open_halves_push_labelled(&p->open, r, begin->begun.label))) {
        open->span_offset = p->next_offset;
        p->next_offset += 2;
    }
}

static void give_up_request(pairing *p, span request)
{
    request.dur = trace_recording_end(p->trace) - request.start;
    if (request.dur > p->oldest_unanswered.dur)
        p->oldest_unanswered = request;
}

static void give_up_open_spans(pairing *p)
{
    for (open_half *open; (open = open_halves_oldest(&p->open));
         open_halves_remove(&p->open, open)) {
        const async_half half = async_half_unpack(&open->begin);
        if (half.flags & HALF_IS_ON_TRACK)
            close_on_track(p, half, p->next_offset++, NULL);
        else if (half.begun.kind == SPAN_ROUTE)
            give_up_request(p, half.begun);
        else
            count_if_unpaired_span(p->trace, &half);
    }
}

static bool pair_lane(trace *t, shared_lane lane)
{
    spool_cursor halves = open_lane_to_resolve(t, lane, "open spans");
    pool *memory = halves.pool;
    pairing p = {t,
                 {t, memory},
                 {.pool = memory},
                 {.pool = memory},
                 {.pool = memory},
                 t->facts.first_span_offset,
                 t->facts.first_span_byte};
    uint64_t key = 0;
    for (const record *r; !job_failed(t->job) && (r = spool_cursor_next(&halves));) {
        const async_half half = async_half_unpack(r);
        if (half.key != key)
            give_up_open_spans(&p);
        key = half.key;
        if (!(half.flags & HALF_IS_END))
            take_begin(&p, r, &half);
        else if (half.flags & HALF_IS_ON_TRACK)
            take_end_on_track(&p, &half);
        else
            take_end(&p, &half);
    }
    give_up_open_spans(&p);
    /* A server that is stopped under load always has some young requests open. */
    if (p.oldest_unanswered.dur > p.longest_request)
        warning_add(&t->job->warnings, WARN_UNANSWERED_REQUEST, p.oldest_unanswered.offset);
    t->next_span_offset = max_size(t->next_span_offset, p.next_offset);
    pool_destroy(memory);
    return !job_failed(t->job);
}

bool resolve_spans(trace *t)
{
    return pair_lane(t, LANE_ASYNC_HALVES) &&
           (!trace_traits(t)->halves_overlap || pair_lane(t, LANE_HALVES_WITH_IDS)) &&
           (!trace_has_all_spans(t) || pair_lane(t, LANE_SPARE_HALVES));
}

bool resolve_routes(trace *t)
{
    return pair_lane(t, LANE_ROUTE_HALVES);
}
