/* Bazel marks only where a phase starts, so each lasts until the next mark, or the end. */
#include "analysis/phases.h"

#include "filter/range_spec.h"

static const column columns[] = {
    [BUILD_PHASE_PATH] = PATH_COLUMN,
    [BUILD_PHASE_ID] = {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    [BUILD_PHASE_START] = START_COLUMN,
    [BUILD_PHASE_DUR] = DUR_COLUMN,
    [BUILD_PHASE_NAME] = {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
};

typedef struct {
    uint32_t thread, label;
    int64_t start;
    buffer name, id;
} open_phase;

static void end_phase(analysis_run *run, open_phase *p, int64_t end)
{
    const int64_t zero = run->trace->zero, dur = max64(end - p->start, 0);
    const text_ref label = {.id = p->label, .text = buffer_str(&p->name)};
    p->id.len = 0;
    if (view_shows(run->view, p->thread, label, p->start, dur) &&
        range_spec_write_times(&p->id, p->start - zero, p->start + dur - zero))
        table_add(run->out,
                  (cell[]){path_cell(run), cell_text(buffer_str(&p->id)), start_cell(run, p->start),
                           cell_number(dur), cell_text(buffer_str(&p->name))});
}

static void list_all_phases(analysis_run *run)
{
    const trace *t = run->trace;
    open_phase open = {.label = NO_ID, .name.pool = run->pool, .id.pool = run->pool};
    spool_cursor marks = open_lane(run, LANE_MARKS);
    for (const record *r; (r = spool_cursor_next(&marks));) {
        const mark m = mark_unpack(r);
        if (!str_is(trace_label_category(t, m.label.id), "build phase marker"))
            continue;
        if (open.label != NO_ID)
            end_phase(run, &open, m.time);
        open.thread = m.thread;
        open.label = m.label.id;
        open.start = m.time;
        if (!buffer_set(&open.name, trace_label_name(t, m.label)))
            return;
    }
    if (open.label != NO_ID)
        end_phase(run, &open, trace_recording_end(t));
}

/* The launch of the client is the one phase that Bazel writes as a slice. */
static void add_launch(analysis_run *run, const slice *s)
{
    const text_ref label = slice_of(s).label;
    buffer *id = run->state;
    if (!s->in_range || !str_is(trace_label_category(run->trace, label.id), "build phase marker"))
        return;
    id->pool = run->pool;
    id->len = 0;
    if (range_spec_write_times(id, s->start - run->trace->zero, s->end - run->trace->zero))
        table_add(run->out,
                  (cell[]){path_cell(run), cell_text(buffer_str(id)), start_cell(run, s->start),
                           cell_number(s->end - s->start), label_cell(run, label)});
}

const analysis list_phases = {
    IN_TIME_ORDER,
    .name = "phases",
    .summary = "the phases of a Bazel build",
    .recorded_by = "Bazel's --profile",
    COLUMNS(columns),
    .needs = NEED_TIMINGS | NEED_SLICES | NEED_NAMES,
    .all_threads = true,
    .state_size = sizeof(buffer),
    .slice_classes = IS_ANY,
    .on_slice = add_launch,
    .on_end = list_all_phases,
};
