/* Bazel marks only where a phase starts, so each lasts until the next mark, or the end. */
#include "analysis/build/phases.h"

#include "filter/range_spec.h"
#include "trace/span_lanes.h"

#define CATEGORY "build phase marker"

static const column columns[] = {
    [BUILD_PHASE_PATH] = PATH_COLUMN,
    [BUILD_PHASE_ID] = {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    [BUILD_PHASE_START] = START_COLUMN,
    [BUILD_PHASE_DUR] = DUR_COLUMN,
    [BUILD_PHASE_NAME] = {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
};

typedef struct {
    uint32_t thread; /* NO_ID before the first marker */
    int64_t start;
    buffer name, id, scratch;
} open_phase;

static void end_phase(aggregator *agg, open_phase *p, int64_t end)
{
    const int64_t zero = agg->trace->zero, dur = max64(end - p->start, 0);
    p->id.len = 0;
    if (view_shows(agg->view, p->thread, NO_TEXT, p->start, dur) &&
        selectors_pass_event(agg->view->selection->selectors, buffer_str(&p->name), STR(CATEGORY),
                             &p->scratch) &&
        range_spec_write_times(&p->id, p->start - zero, p->start + dur - zero))
        table_add(agg->out,
                  (cell[]){path_cell(agg), cell_text(buffer_str(&p->id)), start_cell(agg, p->start),
                           cell_number(dur), cell_text(buffer_str(&p->name))});
}

static void list_all_phases(aggregator *agg)
{
    const trace *t = agg->trace;
    open_phase open = {.thread = NO_ID,
                       .start = t->zero,
                       .name.pool = agg->pool,
                       .id.pool = agg->pool,
                       .scratch.pool = agg->pool};
    /* The one phase without a marker: the client starts, and then the server's clock does. */
    buffer_set(&open.name, STR("Launch Blaze"));
    spool_cursor marks = open_lane(agg, LANE_MARKS);
    for (const record *r; (r = spool_cursor_next(&marks));) {
        const mark m = mark_unpack(r);
        if (!str_is(trace_label_category(t, m.label.id), CATEGORY))
            continue;
        const bool is_first = open.thread == NO_ID;
        open.thread = m.thread;
        if (!is_first || m.time > t->zero)
            end_phase(agg, &open, m.time);
        open.start = m.time;
        if (!buffer_set(&open.name, trace_label_name(t, m.label)))
            return;
    }
    if (open.thread != NO_ID)
        end_phase(agg, &open, trace_recording_end(t));
}

const analysis list_phases = {
    IN_TIME_ORDER,
    .name = "phases",
    .summary = "the phases of a Bazel build",
    .recorded_by = "Bazel's --profile",
    COLUMNS(columns),
    .needs = NEED_TIMINGS,
    .all_threads = true,
    .on_end = list_all_phases,
};
