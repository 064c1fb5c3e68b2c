/* Makes both a slice and a span of each of clang's async Source events.
 *
 * clang gives them all the id 0, and a header often starts in the same microsecond as the one that
 * includes it. So time cannot pair them, but the order of the file can. */
#include "collect/open_halves.h"
#include "resolve/steps.h"
#include "trace/file_lanes.h"
#include "trace/span_lanes.h"

static void add_include(trace *t, const include_half *begin, const include_half *end,
                        buffer *scratch)
{
    const int64_t dur = max64(0, end->time - begin->time);
    const text_ref label = interned(begin->label);
    const slice_record as_slice = {begin->time,      dur, UNKNOWN, begin->offset, .label = label,
                                   .arg = begin->arg};
    const span as_span = {begin->time,
                          dur,
                          begin->offset,
                          begin->thread,
                          SPAN_ASYNC,
                          label,
                          .has_args = t->needs & NEED_ARG,
                          .args = begin->arg};
    t->threads.items[begin->thread].has_slices |= dur > 0;
    if (t->needs & NEED_SLICES)
        add_to_lane(t, lane_of(begin->thread, LANE_SLICES), slice_pack(&as_slice, scratch));
    if (trace_has_all_spans(t))
        add_to_lane(t, LANE_SPANS, span_pack_with_args(&as_span, scratch));
    note_pair(t, (event_pair){begin->time, dur, begin->offset, end->offset, begin->thread,
                              .label = label, .args = begin->arg});
}

bool resolve_includes(trace *t)
{
    if (!trace_traits(t)->writes_includes)
        return true;
    spool_cursor halves = open_lane_to_resolve(t, LANE_INCLUDE_HALVES, "open spans");
    open_halves open = {t, halves.pool};
    buffer scratch = {.pool = halves.pool};
    for (const record *r; !job_failed(t->job) && (r = spool_cursor_next(&halves));) {
        const include_half half = include_half_unpack(r);
        open_half *newest = open_halves_newest(&open);
        if (!half.is_end) {
            open_halves_push(&open, r, 0);
        } else if (newest) {
            const include_half begin = include_half_unpack(&newest->begin);
            add_include(t, &begin, &half, &scratch);
            open_halves_remove(&open, newest);
        }
    }
    pool_destroy(halves.pool);
    return !job_failed(t->job);
}
