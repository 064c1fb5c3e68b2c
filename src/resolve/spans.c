/* Pairs the halves of async events into spans. Those that could be partners come out together. */
#include "resolve/open_halves.h"
#include "resolve/steps.h"
#include "trace/args.h"
#include "trace/file_lanes.h"
#include "trace/span_lanes.h"

typedef struct {
    buffer args, packed;
} span_scratch;

static span_family family_of(const trace *t, const async_half *half)
{
    if (half->begun.kind != SPAN_ASYNC)
        return SPANS_OF_TIMINGS;
    return half->name_hash == trace_hash_of_span_name(t, STR("EventTiming")) ? SPANS_OF_INPUTS
                                                                             : OTHER_SPANS;
}

static void count_unpaired(trace *t, const async_half *half)
{
    async_pairing *found = &t->pairing;
    const span_family family = family_of(t, half);
    const uint64_t offset = half->begun.offset;
    if (found->unpaired[family]++ == 0 || offset < found->first_unpaired[family])
        found->first_unpaired[family] = offset;
    warning_add(&t->job->warnings, WARN_UNPAIRED_ASYNC, offset);
}

static void close_span(trace *t, span s, const span *end, span_scratch *scratch)
{
    s.dur = end->start - s.start;
    /* resolve_includes() has paired these. */
    if (trace_is_clangs(t) && (t->label_classes[s.label.id] & IS_INCLUDE))
        return;
    if (s.has_args)
        s.args = trace_merge_args(t, s.args, span_args(end), &scratch->args);
    add_to_lane(t, LANE_SPANS, span_pack_with_args(&s, &scratch->packed));
    note_pair(t, (event_pair){s.start, s.dur, s.offset, end->offset, s.thread, .label = s.label,
                              .args = span_args(&s)});
}

static void give_up_open_spans(trace *t, open_halves *open)
{
    for (open_half *begin; (begin = open_halves_newest(open)); open_halves_remove(open, begin)) {
        const async_half half = async_half_unpack(&begin->begin);
        count_unpaired(t, &half);
    }
}

static void take_end(trace *t, open_halves *open, const async_half *end, span_scratch *scratch)
{
    open_half *begin =
        end->name_hash ? open_halves_newest_named(open, end->name_hash) : open_halves_newest(open);
    if (!begin) {
        count_unpaired(t, end);
        return;
    }
    const async_half first = async_half_unpack(&begin->begin);
    if (first.name_hash != end->name_hash || first.begun.kind != end->begun.kind)
        t->pairing.crosses_families |= family_of(t, &first) != family_of(t, end);
    close_span(t, first.begun, &end->begun, scratch);
    open_halves_remove(open, begin);
}

static bool pair_lane(trace *t, shared_lane lane)
{
    spool_cursor halves = open_lane_to_resolve(t, lane, "open spans");
    open_halves open = {.pool = halves.pool};
    span_scratch scratch = {.args.pool = halves.pool, .packed.pool = halves.pool};
    uint64_t key = 0;
    for (const record *r; !job_failed(t->job) && (r = spool_cursor_next(&halves));) {
        const async_half half = async_half_unpack(r);
        if (half.key != key)
            give_up_open_spans(t, &open);
        key = half.key;
        if (half.is_end)
            take_end(t, &open, &half, &scratch);
        else
            open_halves_push(&open, r, half.name_hash);
    }
    give_up_open_spans(t, &open);
    pool_destroy(halves.pool);
    return !job_failed(t->job);
}

bool resolve_spans(trace *t)
{
    t->pairing.unpaired[SPANS_OF_READER] = t->job->warnings.count[WARN_UNPAIRED_ASYNC];
    t->pairing.first_unpaired[SPANS_OF_READER] = t->job->warnings.first_offset[WARN_UNPAIRED_ASYNC];
    return pair_lane(t, LANE_ASYNC_HALVES) &&
           (t->producer != PRODUCER_WEBPACK || pair_lane(t, LANE_HALVES_WITH_IDS)) &&
           (!trace_has_all_spans(t) || pair_lane(t, LANE_SPARE_HALVES));
}
