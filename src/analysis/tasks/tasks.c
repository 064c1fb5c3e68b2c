/* list tasks: the long ones, with what started each and what filled it. */
#include "analysis/tasks/tasks.h"

#include "analysis/page/recorder.h"
#include "analysis/registry.h"
#include "analysis/samples/libraries.h"
#include "analysis/tasks/scheduler.h"
#include "analysis/tasks/stacks.h"
#include "analysis/tasks/timings.h"
#include "analysis/tasks/trigger.h"
#include "replay/self_time.h"
#include "trace/span_lanes.h"

static const column columns[EXPLAINED_TASK_COLUMNS] = {
    [TASK_PATH] = PATH_COLUMN,
    [TASK_ID] = {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    [TASK_START] = START_COLUMN,
    [TASK_DUR] = DUR_COLUMN,
    [TASK_CPU] = {"cpu_us", COLUMN_TIME, MERGE_FIRST},
    [TASK_TRIGGER] = {"trigger", COLUMN_TEXT, MERGE_FIRST, ROLE_TRIGGER},
    [TASK_FUNCTION] = {"function", COLUMN_TEXT, MERGE_FIRST, ROLE_FUNCTION},
    [TASK_URL] = {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    [TASK_LINE] = {"line", COLUMN_INTEGER, MERGE_FIRST, ROLE_LINE},
    [TASK_FUNCTION_TIME] = {"function_us", COLUMN_TIME, MERGE_FIRST, ROLE_FUNCTION_TIME},
    [TASK_GC] = {"gc_us", COLUMN_TIME, MERGE_FIRST},
    [TASK_COLUMN] = {"column", COLUMN_INTEGER, MERGE_FIRST, ROLE_COLUMN},
    [TASK_RECORDER] = RECORDER_COLUMN,
    [TASK_SCHEDULED_BY] = {"scheduled_by", COLUMN_TEXT, MERGE_FIRST, .needs = NEED_WAIT_EVENTS},
    [TASK_TIMING] = {"timing", COLUMN_TEXT, MERGE_FIRST},
    [TASK_TIMING_TIME] = {"timing_us", COLUMN_TIME, MERGE_FIRST},
    [TASK_SUBTREE] = {"subtree", COLUMN_TEXT, MERGE_FIRST},
    [TASK_SUBTREE_URL] = {"subtree_url", COLUMN_URL, MERGE_FIRST},
    [TASK_SUBTREE_LINE] = {"subtree_line", COLUMN_INTEGER, MERGE_FIRST},
    [TASK_SUBTREE_TIME] = {"subtree_us", COLUMN_TIME, MERGE_FIRST},
    [TASK_CALLER] = {"caller", COLUMN_TEXT, MERGE_FIRST},
    [TASK_CALLER_URL] = {"caller_url", COLUMN_URL, MERGE_FIRST},
    [TASK_CALLER_LINE] = {"caller_line", COLUMN_INTEGER, MERGE_FIRST},
    [TASK_ENTRY] = {"entry", COLUMN_TEXT, MERGE_FIRST},
    [TASK_IS_START_UP] = {"is_start_up", COLUMN_BOOL, MERGE_FIRST},
    [TASK_HIDE] = {"hide", COLUMN_TEXT, MERGE_FIRST},
};

typedef struct {
    table *staged; /* the tasks of all threads, to be numbered in time order */
    outermost tasks;
    bool open, in_range, has_recorder, is_sampled, has_guess;
    int64_t start, end, cpu, gc;
    int64_t recorder, recorder_until; /* its time in the task, and where it last ended */
    task_trigger trigger;
    task_scheduler scheduler;
    hottest functions;
    struct {
        int64_t start, end;
        uint32_t function, stack;
        bool is_gc;
    } last_sample; /* it may reach into the next task */

    /* Only for explained_tasks. */
    task_stacks stacks;
    task_timings timings;
    buffer entry;
    int64_t first_request;
    library_shares libraries;
} task_state;

static bool explains(const aggregator *agg)
{
    return agg->analysis->column_count > TASK_COLUMNS;
}

static void begin(aggregator *agg)
{
    task_state *state = agg->state;
    state->staged = table_create(agg->job, columns, agg->analysis->column_count,
                                 &(row_choice){.sort = columns[TASK_START].name});
    table_give(state->staged, agg->pool);
    state->has_recorder = recorder_was_recorded(agg->trace);
    state->entry.pool = agg->pool;
    if (!explains(agg))
        return;
    task_timings_init(&state->timings, agg);
    spool_cursor requests = open_lane(agg, LANE_ROUTES);
    const record *first = spool_cursor_next(&requests);
    state->first_request = first ? span_unpack(first).start : INT64_MIN;
}

static void begin_thread(aggregator *agg)
{
    task_state *state = agg->state;
    state->tasks = NOTHING_OPEN;
    state->recorder_until = INT64_MIN;
    state->last_sample.function = state->last_sample.stack = NO_ID;
}

static void credit_last_sample(aggregator *agg, task_state *state)
{
    const int64_t inside =
        min64(state->last_sample.end, state->end) - max64(state->last_sample.start, state->start);
    if (inside <= 0)
        return;
    hottest_add(&state->functions, agg->pool, state->last_sample.function, inside);
    if (state->is_sampled && state->last_sample.is_gc)
        state->gc += inside;
    if (explains(agg))
        task_stacks_add(&state->stacks, agg, state->last_sample.stack, inside);
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    task_state *state = agg->state;
    for (const seen_sample *s = state->open ? samples : samples + count - 1; s < samples + count;
         s++) {
        state->last_sample.start = s->sample->time;
        state->last_sample.end = s->sample->time + s->sample->dur;
        state->last_sample.function = sample_function(agg->view, s);
        state->last_sample.stack = s->stack;
        state->last_sample.is_gc = s->kind == STACK_GC;
        if (state->open)
            credit_last_sample(agg, state);
    }
}

static call_frame frame_or_nulls(const aggregator *agg, uint32_t frame)
{
    return frame == NO_ID ? (call_frame){0} : trace_frame(agg->trace, frame);
}

/* Sets the cells of a name, a URL and a line. */
static void set_place(cell *cells, call_frame f)
{
    cells[0] = cell_text(f.name);
    cells[1] = cell_text(f.url);
    cells[2] = cell_position(f.line);
}

static void explain(aggregator *agg, uint32_t function, cell *row)
{
    task_state *state = agg->state;
    const int64_t dur = state->end - state->start;
    for (size_t i = 0; i < state->stacks.met.count; i++) {
        const uint32_t stack = state->stacks.met.items[i];
        library_shares_add(&state->libraries, agg, stack, state->stacks.by_stack.items[stack].self);
    }
    row[TASK_HIDE] = library_shares_take(&state->libraries);
    const task_callers found = task_stacks_take(&state->stacks, agg, dur, function);
    row[TASK_ENTRY] = state->is_sampled
                          ? entry_of_loop(&state->entry, frame_or_nulls(agg, found.outermost),
                                          frame_or_nulls(agg, found.outermost_own))
                          : NULL_CELL;
    /* Loading is the thread's first work; a stall that only came before any request is no start-up.
     */
    row[TASK_IS_START_UP] = cell_number(state->is_sampled && state->end <= state->first_request &&
                                        state->start - agg->trace->zero < LONG_TASK);
    set_place(&row[TASK_SUBTREE], frame_or_nulls(agg, found.subtree));
    row[TASK_SUBTREE_TIME] = cell_number(found.subtree_time);
    set_place(&row[TASK_CALLER], frame_or_nulls(agg, found.caller));
    task_timings_find(&state->timings, state->start, state->end, &row[TASK_TIMING],
                      &row[TASK_TIMING_TIME]);
    const bool is_script =
        state->is_sampled && dur > (trace_recording_end(agg->trace) - agg->trace->zero) / 2;
    if (is_script || !passes_threshold(agg, dur - state->recorder, LONG_TASK))
        row[TASK_PATH] = NULL_CELL;
}

static void close_task(aggregator *agg)
{
    task_state *state = agg->state;
    if (!state->open)
        return;
    state->open = false;
    int64_t time;
    const uint32_t function = hottest_take(&state->functions, agg->trace, &time);
    const call_frame f = frame_or_nulls(agg, function);
    /* Tasks that are not shown keep their numbers, so they are staged too, without a path. */
    cell row[EXPLAINED_TASK_COLUMNS] = {
        [TASK_PATH] = state->in_range ? path_cell(agg) : NULL_CELL,
        [TASK_ID] = NULL_CELL,
        [TASK_START] = start_cell(agg, state->start),
        [TASK_DUR] = cell_number(state->end - state->start),
        [TASK_CPU] = cell_number(state->cpu),
        [TASK_TRIGGER] =
            state->is_sampled ? NULL_CELL : task_trigger_end(&state->trigger, agg, state->recorder),
        [TASK_FUNCTION_TIME] = cell_number(time),
        [TASK_GC] = cell_number(state->gc),
        [TASK_COLUMN] = cell_position(f.column),
        [TASK_RECORDER] = cell_number(state->has_recorder ? state->recorder : UNKNOWN),
        [TASK_SCHEDULED_BY] = task_scheduler_end(&state->scheduler, agg, state->end),
    };
    set_place(&row[TASK_FUNCTION], f);
    if (explains(agg))
        explain(agg, function, row);
    table_add(state->staged, row);
}

static void open_task(aggregator *agg, const slice *s)
{
    task_state *state = agg->state;
    close_task(agg);
    if ((s->end - s->start <= LONG_TASK && !passes_threshold(agg, s->end - s->start, LONG_TASK)) ||
        !task_is_listed(agg, s))
        return;
    state->open = true;
    state->in_range = s->in_range;
    state->is_sampled = !(s->classes & IS_TASK);
    state->has_guess |= (s->classes & IS_GUESSED_TASK) != 0;
    state->start = s->start;
    state->end = s->end;
    state->cpu = slice_of(s).cpu;
    state->gc = 0;
    state->recorder =
        state->recorder_until > s->start ? min64(state->recorder_until, s->end) - s->start : 0;
    task_trigger_begin(&state->trigger, agg->pool, s->end - s->start);
    task_scheduler_begin(&state->scheduler, agg, s->start);
    credit_last_sample(agg, state);
}

static void add_start_up(task_state *state, const slice *s)
{
    if (state->open)
        state->recorder +=
            max64(0, min64(s->end, state->end) - max64(s->start, state->recorder_until));
    state->recorder_until = max64(state->recorder_until, s->end);
}

static void add_slice(aggregator *agg, const slice *s)
{
    task_state *state = agg->state;
    if ((s->classes & IS_LISTED_TASK) && outermost_add(&state->tasks, s))
        open_task(agg, s);
    if (s->classes & IS_PROFILER_START)
        add_start_up(state, s);
    if (!state->open || (s->classes & IS_LISTED_TASK) || s->start >= state->end)
        return;
    if ((s->classes & IS_GC_PAUSE) && !state->is_sampled)
        state->gc = sum_capped(state->gc, s->end - s->start);
    task_trigger_add(&state->trigger, agg, s);
    task_scheduler_add(&state->scheduler, s);
}

static void finish(aggregator *agg)
{
    task_state *state = agg->state;
    row_ids ids = task_ids_open(agg);
    table_cursor c = table_open(state->staged);
    for (const cell *staged; (staged = table_next(&c));) {
        cell row[COUNT_OF(columns)];
        memcpy(row, staged, agg->analysis->column_count * sizeof *row);
        row[TASK_ID] = cell_text(row_ids_next(&ids, row[TASK_START].number, row[TASK_DUR].number));
        if (row[TASK_PATH].text.ptr && passes_threshold(agg, row[TASK_DUR].number, LONG_TASK))
            table_add(agg->out, row);
    }
    row_ids_close(&ids);
    if (state->has_guess)
        job_warn_at_least(agg->job, WARN_TASKS_GUESSED, NO_OFFSET, 1);
}

#define TASK_NEEDS                                                                                 \
    (NEEDS_OF_LISTED_TASKS | NEED_NAMES | NEED_CALLS | NEED_HANDLERS | NEED_WAIT_EVENTS)

#define OF_TASKS                                                                                   \
    IN_TIME_ORDER, .name = "tasks", .columns = columns, .features = HAS_FUNCTIONS,                 \
                   .state_size = sizeof(task_state), .slice_classes = IS_ANY | IS_LISTED_TASK,     \
                   .unfiltered_classes = IS_PROFILER_START, .on_begin = begin,                     \
                   .on_thread = begin_thread, .on_slice = add_slice, .on_samples = add_samples,    \
                   .on_thread_end = close_task, .on_end = finish

const analysis list_tasks = {
    .id = "list_tasks",
    OF_TASKS,
    .summary = "tasks over 50 ms, with what started each and the function that filled it",
    .recorded_by = "the category disabled-by-default-devtools.timeline or toplevel",
    .column_count = TASK_COLUMNS,
    .needs = TASK_NEEDS,
};

const analysis explained_tasks = {
    .id = "explained_tasks",
    OF_TASKS,
    .column_count = EXPLAINED_TASK_COLUMNS,
    .needs = TASK_NEEDS | NEED_TIMINGS | NEED_ROUTES,
};
