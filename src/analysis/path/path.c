/* list path: the steps that the end of a range depended on, and their totals for the report. */
#include "analysis/path/path.h"

#include "analysis/build/build_path.h"
#include "analysis/path/walk.h"
#include "analysis/registry.h"
#include "replay/stretch_contents.h"

/* The walk finds the steps last first, so they wait in a spool, by occurrence and time. */
typedef struct {
    path_walk walk;
    spool staged;
    uint64_t occurrence;
} path_state;

static void stage(path_walk *w, const path_step *s)
{
    path_state *state = w->agg->state;
    const record r = {.order = (uint64_t)(s->end - s->start),
                      .value = s->kind << 2 | s->precedes_guess << 1 | s->is_guessed,
                      .label = s->frame,
                      .thread = s->thread};
    const record staged = with_blob(grouped(r, state->occurrence, s->start), s->url);
    spool_add(&state->staged, 0, &staged);
}

static path_step staged_step(const record *r)
{
    return (path_step){(wait_cause)(r->value >> 2),
                       -r->dur,
                       (int64_t)r->order - r->dur,
                       r->thread,
                       r->label,
                       record_blob(r),
                       r->value & 1,
                       r->value & 2};
}

static bool is_work(const path_step *s)
{
    return s->kind == CAUSE_RUN || s->kind == CAUSE_QUEUE;
}

static spool_cursor open_occurrences(aggregator *agg)
{
    spool_cursor c = {.pool = agg->pool};
    spool_cursor_open(&c, agg->view->occurrences.lanes, LANE_OF_STRETCHES);
    return c;
}

/* Returns the thread on which the last occurrence ends. */
static uint32_t walk_all(aggregator *agg)
{
    path_state *state = agg->state;
    spool_init(&state->staged, agg->pool, agg->job->resources->tuning.table_bytes);
    state->walk = (path_walk){agg, thread_tasks_create(agg, agg->view->range), stage,
                              .inputs.pool = agg->pool};
    spool_cursor all = open_occurrences(agg);
    for (const record *r; state->walk.tasks && (r = spool_cursor_next(&all));) {
        state->occurrence++;
        walk_back(&state->walk, occurrence_unpack(r), agg->view->occurrences.ending);
    }
    return state->walk.whole.thread;
}

typedef struct {
    spool_cursor staged;
    stretch_contents *work;
    uint64_t index;

    uint64_t occurrence;
    path_step step;
    contents filled_by; /* for a wait, its function is that of the link */
} step_cursor;

static step_cursor open_steps(aggregator *agg)
{
    spool *staged = &((path_state *)agg->state)->staged;
    step_cursor c = {{.pool = agg->pool}, stretch_contents_create(agg, true)};
    uint64_t index = 0;
    spool_cursor_open(&c.staged, staged, 0);
    for (const record *r; c.work && (r = spool_cursor_next(&c.staged)); index++) {
        const path_step s = staged_step(r);
        if (is_work(&s))
            stretch_contents_add(c.work, index, s.thread, s.start, s.end);
    }
    spool_cursor_open(&c.staged, staged, 0);
    return c;
}

static bool next_step(step_cursor *c)
{
    const record *r = c->work ? spool_cursor_next(&c->staged) : NULL;
    if (!r)
        return false;
    c->occurrence = (uint64_t)r->time;
    c->step = staged_step(r);
    c->filled_by = stretch_contents_of(c->work, c->index++);
    if (!is_work(&c->step))
        c->filled_by = (contents){c->step.frame, c->step.url.len ? c->step.url : (str){0}};
    return true;
}

static call_frame function_of(const aggregator *agg, const step_cursor *c)
{
    const uint32_t frame = c->filled_by.function;
    return frame == NO_ID      ? (call_frame){0}
           : is_work(&c->step) ? trace_frame(agg->trace, frame)
                               : shown_frame(agg, frame);
}

static size_t count_threads_with_slices(const trace *t)
{
    size_t count = 0;
    for (size_t i = 0; i < t->thread_order.count; i++)
        count += t->threads.items[t->thread_order.items[i]].has_slices;
    return count;
}

/* Only a browser records links. Elsewhere a slice may be a wait for another thread's work. */
static bool may_wait_unseen(const trace *t)
{
    return !t->has_timeline && t->page.main_thread == NO_ID && count_threads_with_slices(t) > 1;
}

static void list_steps(aggregator *agg)
{
    const trace *t = agg->trace;
    if (answer_path_of_build(agg))
        return;
    if (!agg->view->range_text) {
        job_fail(agg->job, FAIL_USAGE,
                 "list path needs the range to explain, as in -r markA..markB, -r input@1 or "
                 "-r lcp@1");
        return;
    }
    if (count_threads_with_slices(t) == 0)
        return;
    const bool is_all_guessed = may_wait_unseen(t);
    walk_all(agg);
    for (step_cursor c = open_steps(agg); next_step(&c);) {
        const path_step *s = &c.step;
        const call_frame f = function_of(agg, &c);
        table_add(agg->out,
                  (cell[]){path_cell(agg), cell_number((int64_t)c.occurrence),
                           start_cell(agg, s->start), cell_number(s->end - s->start),
                           cell_text(str_of(cause_names[s->kind])),
                           cell_text(trace_pid(t, s->thread)), cell_text(trace_tid(t, s->thread)),
                           cell_text(f.name), cell_text(f.url), cell_position(f.line),
                           cell_position(f.column), cell_text(c.filled_by.slice),
                           cell_number(s->is_guessed || is_all_guessed)});
    }
}

static const column columns[STEP_COLUMNS] = {
    [STEP_PATH] = PATH_COLUMN,
    [STEP_OCCURRENCE] = {"occurrence", COLUMN_INTEGER, MERGE_FIRST},
    [STEP_START] = START_COLUMN,
    [STEP_DUR] = DUR_COLUMN,
    [STEP_KIND] = {"kind", COLUMN_TEXT, MERGE_FIRST, ROLE_TRIGGER},
    [STEP_PID] = {"pid", COLUMN_TEXT, MERGE_FIRST, ROLE_PID},
    [STEP_TID] = {"tid", COLUMN_TEXT, MERGE_FIRST, ROLE_TID},
    [STEP_FUNCTION] = {"function", COLUMN_TEXT, MERGE_FIRST, ROLE_FUNCTION},
    [STEP_URL] = {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    [STEP_LINE] = {"line", COLUMN_INTEGER, MERGE_FIRST, ROLE_LINE},
    [STEP_COLUMN] = {"column", COLUMN_INTEGER, MERGE_FIRST, ROLE_COLUMN},
    [STEP_DETAIL] = {"detail", COLUMN_URL, MERGE_FIRST},
    [STEP_GUESSED] = {"guessed", COLUMN_BOOL, MERGE_FIRST},
};

#define OF_PATHS                                                                                   \
    .needs = NEED_SLICES | NEED_NAMES | NEED_SAMPLES | NEED_HANDLERS | NEED_WAIT_EVENTS,           \
    .features = HAS_STACKS | HAS_FUNCTIONS, .state_size = sizeof(path_state)

const analysis list_path = {
    .command = "list",
    .name = "path",
    .summary = "the work and waiting that the end of -r depended on; or Bazel's critical path",
    .recorded_by = "the categories devtools.timeline and disabled-by-default-devtools.timeline",
    COLUMNS(columns),
    .weigh_by = ROLE_DURATION,
    .order = ROWS_SORTED,
    OF_PATHS,
    .on_end = list_steps,
};

/* Totals */

static bool tells_a_story(const aggregator *agg)
{
    const view *v = agg->view;
    const selectors *wanted = v->selection->selectors;
    return v->occurrences.ending != ENDS_ANYHOW && agg->trace->has_timeline &&
           agg->trace->page.main_thread != NO_ID && !wanted->focus && !wanted->ignore &&
           !wanted->categories.count && !wanted->conditions.count;
}

static cell thread_cell(const trace *t, uint32_t thread)
{
    const thread_info *own = &t->threads.items[thread];
    return cell_text(own->url.len ? own->url : own->name.len ? own->name : trace_tid(t, thread));
}

/* A layout that a function forced is sampled as that function, so the slice wins a near tie. */
static bool is_browsers_work(const known_events *known, const contents *filled)
{
    return filled->slice.len && filled->slice_time > filled->function_time / 4 * 3 &&
           !(classes_of_name(known, filled->slice) & (HOSTS_SCRIPT | RUNS_SCRIPT | IS_TASK));
}

static void add_up_steps(aggregator *agg)
{
    if (!tells_a_story(agg))
        return;
    known_events known;
    known_events_init(&known);
    const uint32_t last_thread = walk_all(agg);
    spool_cursor all = open_occurrences(agg);
    occurrence whole = {0};
    uint64_t reached = 0;
    for (step_cursor c = open_steps(agg); next_step(&c);) {
        for (const record *r; reached < c.occurrence && (r = spool_cursor_next(&all)); reached++)
            whole = occurrence_unpack(r);
        const path_step *s = &c.step;
        const int64_t dur = s->end - s->start;
        const bool by_slice = is_work(s) && is_browsers_work(&known, &c.filled_by);
        const call_frame f = by_slice ? (call_frame){0} : function_of(agg, &c);
        table_add(
            agg->out,
            (cell[]){cell_text(str_of(cause_names[s->kind])), cell_text(f.name), cell_text(f.url),
                     cell_position(f.line), cell_position(f.column),
                     by_slice || !is_work(s) ? cell_text(c.filled_by.slice) : NULL_CELL,
                     s->thread == last_thread ? NULL_CELL : thread_cell(agg->trace, s->thread),
                     cell_number(1), cell_number(dur),
                     cell_number(by_slice ? c.filled_by.slice_time : c.filled_by.function_time),
                     cell_number(s->is_guessed ? dur : 0), cell_number(s->precedes_guess ? dur : 0),
                     cell_number(scale_by(s->start + dur / 2 - whole.start, 1000000,
                                          max64(1, whole.end - whole.start)))});
    }
}

static const column total_columns[STEPS_COLUMNS] = {
    [STEPS_KIND] = {"kind", COLUMN_TEXT, MERGE_KEY},
    [STEPS_FUNCTION] = {"function", COLUMN_TEXT, MERGE_KEY},
    [STEPS_URL] = {"url", COLUMN_URL, MERGE_KEY},
    [STEPS_LINE] = {"line", COLUMN_INTEGER, MERGE_KEY},
    [STEPS_COLUMN] = {"column", COLUMN_INTEGER, MERGE_KEY},
    [STEPS_DETAIL] = {"detail", COLUMN_URL, MERGE_KEY},
    [STEPS_ELSEWHERE] = {"elsewhere", COLUMN_URL, MERGE_KEY},
    [STEPS_COUNT] = {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    [STEPS_TIME] = {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    [STEPS_NAMED_TIME] = {"named_us", COLUMN_TIME, MERGE_SUM},
    [STEPS_GUESSED_TIME] = {"guessed_us", COLUMN_TIME, MERGE_SUM},
    [STEPS_TIME_BEFORE_GUESS] = {"before_guess_us", COLUMN_TIME, MERGE_SUM},
    [STEPS_POSITIONS] = {"positions", COLUMN_INTEGER, MERGE_SUM},
};

const analysis path_totals = {
    .command = "path",
    .name = "totals",
    COLUMNS(total_columns),
    .sort_by = ROLE_TOTAL,
    .weigh_by = ROLE_TOTAL,
    .combine = COMBINE_SUM,
    OF_PATHS,
    .on_end = add_up_steps,
};
