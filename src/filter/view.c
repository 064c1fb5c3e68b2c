#include "filter/view.h"

bool view_derive(view *out, const view *from, pool *p, view_change change)
{
    view v = *from;
    v.job = change.job ? change.job : v.job;
    if (change.selectors)
        v.selection = selection_create(p, v.trace, change.selectors);
    else if (change.without_filters)
        v.selection = selection_of_threads_alone(p, v.selection);
    else if (change.threads)
        v.selection = selection_of_threads(p, v.selection, change.threads, change.thread_count);
    if (v.selection && v.selection->trace != v.trace) {
        v.trace = v.selection->trace;
        v.slices_with_args = NULL;
    }
    if (change.without_range)
        v = (view){v.trace,
                   v.job,
                   v.selection,
                   v.source,
                   v.threads,
                   .range = range_of_everything(p),
                   .end = v.trace->end};
    if (change.within) {
        v.range = range_intersect(p, v.range, change.within);
        v.range_text = change.range_text;
    }
    *out = v;
    return v.selection && v.range;
}

static range *time_under_slices(const view *v, pool *p, uint32_t thread, uint8_t match)
{
    range *under = range_create(p);
    spool_cursor slices = trace_read(v->trace, p, lane_of(thread, LANE_SLICES));
    for (const record *r; under && (r = spool_cursor_next(&slices));) {
        const slice_record s = slice_unpack(r);
        if (selection_match_label(v->selection, s.label) & match)
            range_add(under, s.start, s.start + s.dur);
    }
    return under;
}

static range *time_in_samples(const view *v, pool *p, uint32_t thread, uint8_t match)
{
    range *inside = range_create(p);
    sample_cursor *cursor = sample_cursor_create(p, v->selection->stacks);
    if (!inside || !cursor)
        return NULL;
    sample_cursor_open(cursor, thread);
    const sample *samples;
    for (size_t count; (count = sample_cursor_read(cursor, &samples));)
        for (const sample *s = samples; s < samples + count; s++)
            if (selection_filter_stack(v->selection, s->stack).matches & match)
                range_add(inside, s->time, s->time + s->dur);
    return inside;
}

static range *time_matching(const view *v, pool *p, uint32_t thread, uint8_t match)
{
    return v->selection->slices_match & match ? time_under_slices(v, p, thread, match)
                                              : time_in_samples(v, p, thread, match);
}

bool view_thread_ranges(const view *v, pool *p, uint32_t thread, thread_ranges *out)
{
    const selection *s = v->selection;
    const uint8_t any_match = s->slices_match | s->frames_match;
    *out = (thread_ranges){v->range, v->range};
    if (!v->trace->threads.items[thread].has_slices && (s->frames_match & MATCHES_FOCUS))
        return true;
    if (any_match & MATCHES_FOCUS)
        out->slices = range_intersect(p, v->range, time_matching(v, p, thread, MATCHES_FOCUS));
    if (!(s->frames_match & MATCHES_FOCUS))
        out->samples = out->slices;
    if ((any_match & MATCHES_IGNORE) && v->trace->threads.items[thread].has_slices)
        out->slices = range_intersect(
            p, out->slices, range_complement(p, time_matching(v, p, thread, MATCHES_IGNORE)));
    return !job_failed(v->job);
}

bool view_shows(const view *v, uint32_t thread, text_ref label, int64_t start, int64_t dur)
{
    const bool is_hidden = v->selection->selectors->hide && label.id != NO_ID &&
                           (selection_match_label(v->selection, label) & MATCHES_HIDE);
    return !is_hidden && selection_has_thread(v->selection, thread, true) &&
           selection_passes_label(v->selection, label.id) &&
           range_overlaps(v->range, start, start + max64(dur, 0));
}
