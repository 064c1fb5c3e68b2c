#include "command/cut/surroundings.h"

/* Gathers the stretches that touch the view's range. Those that overlap each other count as one. */
typedef struct {
    const view *view;
    range *touching;
    int64_t start, end; /* of the stretch so far */
} widener;

static void end_stretch(widener *w)
{
    if (w->touching && w->end > w->start && range_overlaps(w->view->range, w->start, w->end))
        range_add(w->touching, w->start, w->end);
}

static void add_stretch(widener *w, int64_t start, int64_t dur)
{
    if (start >= w->end) {
        end_stretch(w);
        w->start = start;
    }
    w->end = max64(w->end, start + dur);
}

static range *widened(widener *w, pool *p)
{
    end_stretch(w);
    return w->touching && w->touching->count == 0 ? w->view->range
                                                  : range_union(p, w->view->range, w->touching);
}

range *range_with_whole_tasks(const view *v, pool *p, uint32_t thread)
{
    const event_class has = v->trace->threads.items[thread].slice_classes;
    const event_class wanted = (has & IS_TASK) | (has & (IS_LAYOUT | IS_STYLE) ? RUNS_SCRIPT : 0);
    if (!v->range_text || !wanted)
        return v->range;
    widener w = {v, range_create(p), 0, INT64_MIN};
    spool_cursor slices = trace_read(v->trace, pool_create(v->trace->job, "merge buffers"),
                                     lane_of(thread, LANE_SLICES));
    for (const record *r; (r = spool_cursor_next(&slices));) {
        const slice_record s = slice_unpack(r);
        if (v->trace->label_classes[s.label.id] & wanted)
            add_stretch(&w, s.start, s.dur);
    }
    pool_destroy(slices.pool);
    return widened(&w, p);
}

range *range_with_whole_inputs(const view *v, pool *p)
{
    widener w = {v, range_create(p), 0, INT64_MIN};
    spool_cursor inputs = trace_read(v->trace, p, LANE_INTERACTIONS);
    for (const record *r; v->range_text && (r = spool_cursor_next(&inputs));)
        add_stretch(&w, span_unpack(r).start, span_unpack(r).dur);
    return widened(&w, p);
}
