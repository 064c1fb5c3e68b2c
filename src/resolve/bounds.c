/* Finds time zero and the end of the recording. */
#include "resolve/steps.h"

#define DAY (86400 * SECOND)

static void include_samples(const trace *t, time_bounds *bounds)
{
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const profile *p = trace_profile_of(t, t->thread_order.items[i]);
        if (!p || p->times.count == 0)
            continue;
        const int64_t base = p->absolute_times ? 0 : p->start;
        bounds_include(bounds, time_clamp(base + p->all_times.least),
                       time_clamp(base + p->all_times.most));
    }
}

/* DevTools' bounds suit Chrome. Other producers start at zero, write `i`, or have only spans or
 * samples. */
static void widen_for_generic_trace(trace *t, time_bounds *bounds)
{
    const trace_extent *extent = &t->extent;
    bounds_include(bounds, extent->generic.least, extent->generic.most);
    include_samples(t, bounds);
    if (extent->zero_offset == NO_OFFSET)
        return;
    if (bounds->least <= bounds->most && bounds->least - extent->at_zero.most > DAY)
        warning_add(&t->job->warnings, WARN_ZERO_TIME, extent->zero_offset);
    else
        bounds_include(bounds, extent->at_zero.least, extent->at_zero.most);
}

void resolve_bounds(trace *t, int64_t started_at)
{
    const bool is_profile = format_is_profile(t->facts.format);
    time_bounds bounds = is_profile ? NO_BOUNDS : t->extent.usual;
    if (is_profile)
        include_samples(t, &bounds);
    else if (!trace_has_tracing_start(t) || bounds.least > bounds.most)
        widen_for_generic_trace(t, &bounds);
    if (bounds.least > bounds.most)
        bounds = t->extent.counters;
    if (bounds.least > bounds.most)
        bounds = (time_bounds){0, 0};
    t->zero = started_at != UNKNOWN ? started_at : bounds.least;
    t->end = bounds.most;
    if (is_profile) {
        t->zero = t->facts.start_time != UNKNOWN ? t->facts.start_time : t->zero;
        t->end = t->facts.end_time > t->zero ? t->facts.end_time : t->end;
    }
    if (t->cut.json.len) {
        t->zero = t->cut.zero;
        t->end = min64(t->end, t->cut.end);
    }
    t->end = max64(t->end, t->zero);
}
