/* A row for each slice, each span, and each value of a counter. */
#include "analysis/counters/counter_members.h"
#include "analysis/records/records.h"
#include "replay/nested_slices.h"
#include "trace/args.h"

/* Null unless the whole args were kept. */
static cell args_cell(const trace *t, text_ref args)
{
    const size_t place = trace_arg_place(t, WHOLE_ARGS);
    return place < t->arg_paths.count ? cell_text(trace_arg(t, args, place)) : NULL_CELL;
}

/* Slices */

enum { SLICE_SELF = 10 };

static const column slice_columns[] = {
    PATH_COLUMN,
    TREE_COLUMNS,
    PID_COLUMN,
    TID_COLUMN,
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME, .needs = NEED_NAMES},
    {"cat", COLUMN_TEXT, .needs = NEED_NAMES},
    START_COLUMN,
    DUR_COLUMN,
    [SLICE_SELF] = {"self_us", COLUMN_TIME, MERGE_FIRST, ROLE_SELF},
    {"cpu_us", COLUMN_TIME},
    {"args", COLUMN_JSON, MERGE_FIRST, ROLE_ARGS},
};

typedef struct {
    nested_slices *nested;
    cell path, pid, tid;
} slice_state;

static void begin_slices(aggregator *agg)
{
    slice_state *state = agg->state;
    state->path = path_cell(agg);
    state->nested = nested_slices_create(
        agg, table_column_is_read(agg->out, SLICE_SELF) ? WHOLE_SELF_TIMES : NO_SELF_TIMES);
}

static void begin_thread(aggregator *agg)
{
    slice_state *state = agg->state;
    state->pid = cell_text(trace_pid(agg->trace, agg->thread));
    state->tid = cell_text(trace_tid(agg->trace, agg->thread));
}

static void add_slice(aggregator *agg, const slice *s)
{
    const slice_state *state = agg->state;
    const slice_record stored = slice_of(s);
    slice_nesting at;
    if (nested_slices_add(state->nested, s, &at))
        table_add(agg->out,
                  (cell[]){state->path, cell_number(at.id), cell_number(at.parent_id),
                           cell_number(at.depth), state->pid, state->tid,
                           label_cell(agg, stored.label),
                           cell_text(trace_label_category(agg->trace, stored.label.id)),
                           start_cell(agg, s->start), cell_number(stored.dur), cell_number(at.self),
                           cell_number(stored.cpu), args_cell(agg->trace, stored.arg)});
}

static void end_thread(aggregator *agg)
{
    nested_slices_end_thread(((slice_state *)agg->state)->nested);
}

const analysis slice_rows = {
    COLUMNS(slice_columns),      .needs = NEED_SLICES | NEED_NAMES,
    .all_threads = true,         .state_size = sizeof(slice_state),
    .slice_classes = IS_ANY,     .on_begin = begin_slices,
    .on_thread = begin_thread,   .on_slice = add_slice,
    .on_thread_end = end_thread,
};

/* Spans */

static const column span_columns[] = {
    PATH_COLUMN,  PID_COLUMN, {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME}, {"cat", COLUMN_TEXT},
    START_COLUMN, DUR_COLUMN, {"args", COLUMN_JSON, MERGE_FIRST, ROLE_ARGS},
};

static void add_spans(aggregator *agg)
{
    const trace *t = agg->trace;
    const cell path = path_cell(agg);
    spool_cursor spans = open_lane(agg, LANE_SPANS);
    for (const record *r; !job_failed(agg->job) && (r = next_async_span(&spans));) {
        const span s = span_unpack(r);
        if (view_shows_span(agg->view, &s))
            table_add(agg->out,
                      (cell[]){path, cell_text(trace_pid(t, s.thread)), label_cell(agg, s.label),
                               cell_text(trace_label_category(t, s.label.id)),
                               start_cell(agg, s.start), cell_number(s.dur),
                               args_cell(t, span_args(&s))});
    }
}

const analysis span_rows = {
    COLUMNS(span_columns), .needs = NEED_ASYNC, .features = HAS_EVENTS,
    .all_threads = true,   .on_end = add_spans,
};

/* Counters */

static const column counter_columns[] = {
    PATH_COLUMN,
    PID_COLUMN,
    TID_COLUMN,
    {"id", COLUMN_TEXT},
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"key", COLUMN_TEXT, MERGE_FIRST, ROLE_KEY},
    START_COLUMN,
    {"value", COLUMN_REAL, MERGE_FIRST, ROLE_EXACT},
};

static void add_values(aggregator *agg, cell path, const counter_event *e, buffer *scratch)
{
    const cell pid = cell_text(trace_pid(agg->trace, e->thread)),
               tid = e->is_of_page ? cell_text(trace_tid(agg->trace, e->thread)) : NULL_CELL,
               name = label_cell(agg, e->label);
    for (counter_members m = counter_members_of(e); counter_members_next(&m);)
        table_add(agg->out, (cell[]){path, pid, tid, e->id.len ? cell_text(e->id) : NULL_CELL, name,
                                     cell_text(counter_member_key(&m, scratch)),
                                     start_cell(agg, e->time), cell_real(m.value)});
}

static void add_counters(aggregator *agg)
{
    const cell path = path_cell(agg);
    buffer scratch = {.pool = agg->pool};
    spool_cursor events = open_lane(agg, LANE_COUNTERS);
    for (const record *r; !job_failed(agg->job) && (r = spool_cursor_next(&events));) {
        const counter_event e = counter_event_unpack(r);
        if (view_shows(agg->view, e.thread, e.label, e.time, 0))
            add_values(agg, path, &e, &scratch);
    }
}

const analysis counter_rows = {
    COLUMNS(counter_columns),
    .needs = NEED_COUNTERS,
    .all_threads = true,
    .on_end = add_counters,
};
