#include "command/cut/surroundings.h"

#include "analysis/page/shift_causes.h"
#include "analysis/tasks/waits_finder.h"
#include "options/options.h"
#include "query/ask.h"
#include "trace/span_lanes.h"

/* Gathers the stretches that touch the view's range. Those that overlap each other count as one. */
typedef struct {
    const view *view;
    range *touching;
    int64_t start, end; /* of the stretch so far */
    int64_t lead;       /* 1 if a stretch that starts where the range ends touches it */
} widener;

static void end_stretch(widener *w)
{
    if (w->touching && w->end > w->start &&
        range_overlaps(w->view->range, w->start - w->lead, w->end))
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

/* With the slices of the lane that have one of those classes. */
static range *range_with_whole_slices(const view *v, pool *p, uint32_t thread, thread_lane lane,
                                      event_class wanted)
{
    /* A path may begin in the task that starts at the very end. */
    widener w = {v, range_create(p), 0, INT64_MIN, lane == LANE_SLICES};
    const time_window window =
        v->trace->threads.items[thread].slices_nest ? view_window(v) : ALL_TIME;
    spool_cursor slices = trace_read_within(v->trace, pool_create(v->job, "merge buffers"),
                                            lane_of(thread, lane), window);
    for (const record *r; (r = spool_cursor_next(&slices));) {
        const slice_record s = slice_unpack(r);
        if (v->trace->label_classes[s.label.id] & wanted)
            add_stretch(&w, s.start, s.dur);
    }
    pool_destroy(slices.pool);
    return widened(&w, p);
}

range *range_with_whole_tasks(const view *v, pool *p, uint32_t thread)
{
    const thread_info *own = &v->trace->threads.items[thread];
    const event_class has = own->slice_classes;
    const event_class wanted = (has & IS_TASK) | (has & (IS_LAYOUT | IS_STYLE) ? RUNS_SCRIPT : 0);
    if (v->range_text && own->tasks == TASKS_BY_TURNS)
        return range_with_whole_slices(v, p, thread, LANE_SAMPLED_TASKS, IS_ANY);
    return v->range_text && wanted ? range_with_whole_slices(v, p, thread, LANE_SLICES, wanted)
                                   : v->range;
}

enum { SHOWN_THREAD, SHOWN_FROM, SHOWN_UNTIL, SHOWN_START, SHOWN_END, SHOWN_COLUMNS };

static void list_wait(aggregator *agg, const found_wait *w)
{
    table_add(agg->out,
              (cell[]){cell_number(agg->thread), cell_number(w->shown_from),
                       cell_number(w->shown_until), cell_number(w->start), cell_number(w->end)});
}

/* A short gap at the edge would look like a long wait without the work beyond it. */
static void begin_waits(aggregator *agg)
{
    static const analysis_options any_length = {.min = 0};
    agg->options = &any_length;
    ((wait_finder *)agg->state)->found = list_wait;
}

static const column shown_columns[SHOWN_COLUMNS] = {
    [SHOWN_THREAD] = {"thread", COLUMN_INTEGER},
    [SHOWN_FROM] = {"from", COLUMN_MOMENT, MERGE_FIRST, ROLE_START},
    [SHOWN_UNTIL] = {"until", COLUMN_MOMENT},
    [SHOWN_START] = {"start", COLUMN_MOMENT},
    [SHOWN_END] = {"end", COLUMN_MOMENT},
};

const analysis shown_waits = {
    .id = "shown_waits",
    FINDS_WAITS(NEED_FLOWS),
    COLUMNS(shown_columns),
    .sort_by = ROLE_START,
    .state_size = sizeof(wait_finder),
    .on_begin = begin_waits,
};

static bool crosses_edge(range *within, const cell *wait)
{
    const int64_t from = wait[SHOWN_FROM].number, until = wait[SHOWN_UNTIL].number;
    return range_overlaps(within, wait[SHOWN_START].number, wait[SHOWN_END].number) &&
           range_measure(within, until) - range_measure(within, from) < until - from;
}

/* The work after one wait may be the work before the next, so a moment can come twice. */
static void add_moment(range *moments, int64_t start, int64_t end)
{
    if (moments->count == 0 || start >= moments->last.start)
        range_add(moments, start, end);
}

/* A thread's first slice starts a wait where it starts itself, however short it is. */
static void add_ends(range *ends, const cell *wait)
{
    const int64_t from = wait[SHOWN_FROM].number, start = wait[SHOWN_START].number,
                  end = wait[SHOWN_END].number;
    add_moment(ends, from, from + 1);
    add_moment(ends, start - 1, start);
    add_moment(ends, end, end + 1);
}

bool widen_to_whole_waits(const view *v, pool *p, range **by_thread, range **ends)
{
    const trace *t = v->trace;
    const question asked = {&shown_waits, &USUAL_SETTINGS, .choice = analysis_order(&shown_waits),
                            .only_for_times = true};
    view whole;
    table *rows = view_derive(&whole, v, p, (view_change){.without_range = true})
                      ? ask(&whole, p, asked)
                      : NULL;
    range **waits = pool_array(p, t->threads.count, sizeof(range *));
    if (!rows || !waits)
        return false;
    table_cursor c = table_open(rows);
    for (const cell *row; (row = table_next(&c));) {
        if ((uint64_t)row[SHOWN_THREAD].number >= t->threads.count || !crosses_edge(v->range, row))
            continue;
        const size_t thread = (size_t)row[SHOWN_THREAD].number;
        if (!waits[thread] &&
            !((ends[thread] = range_create(p)) && (waits[thread] = range_create(p))))
            break;
        range_add(waits[thread], row[SHOWN_FROM].number, row[SHOWN_UNTIL].number);
        add_ends(ends[thread], row);
    }
    for (size_t thread = 0; thread < t->threads.count; thread++)
        if (waits[thread] && by_thread[thread])
            by_thread[thread] = range_union(p, by_thread[thread], waits[thread]);
    return !job_failed(v->job);
}

range *range_with_whole_inputs(const view *v, pool *p)
{
    widener w = {v, range_create(p), 0, INT64_MIN};
    spool_cursor inputs = trace_read(v->trace, p, LANE_INTERACTIONS);
    for (const record *r; v->range_text && (r = spool_cursor_next(&inputs));)
        add_stretch(&w, span_unpack(r).start, span_unpack(r).dur);
    return widened(&w, p);
}

bool widen_to_causes_of_shifts(const view *v, pool *p, range **by_thread)
{
    aggregator agg = {.view = v, .trace = v->trace, .job = v->job, .pool = p};
    frame_finder frames = {0};
    spool_cursor shifts = trace_read(v->trace, p, LANE_SHIFTS);
    for (const record *r; (r = spool_cursor_next(&shifts));) {
        const layout_shift s = layout_shift_unpack(r);
        if (s.is_navigation || !by_thread[s.thread] || !range_contains(v->range, s.time))
            continue;
        const path_task frame = previous_frame(&frames, &agg, s.thread, s.time);
        const int64_t from = is_task(frame) ? frame.start : 1 - TIME_LIMIT;
        range *kept = by_thread[s.thread];
        if (range_measure(kept, s.time) - range_measure(kept, from) == s.time - from)
            continue;
        range *before = range_create(p);
        if (before && range_add(before, from, s.time))
            by_thread[s.thread] = range_union(p, kept, before);
    }
    return !job_failed(v->job);
}
