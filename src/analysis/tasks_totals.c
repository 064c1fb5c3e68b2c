/* The totals of tasks for `stat`, and the tasks in which the profiler started. */
#include "analysis/registry.h"
#include "analysis/tasks.h"
#include "replay/self_time.h"

typedef struct {
    outermost tasks;

    int64_t long_tasks, longest, blocking;
} total_state;

static void begin_total_thread(analysis_run *run)
{
    ((total_state *)run->state)->tasks = NOTHING_OPEN;
}

static void add_to_totals(analysis_run *run, const slice *s)
{
    total_state *state = run->state;
    run->recorded = true;
    if (!outermost_add(&state->tasks, s) || !s->in_range ||
        cut_only_surrounds(&run->trace->cut, s->start, s->end))
        return;
    state->long_tasks += s->end - s->start > LONG_TASK;
    state->longest = max64(state->longest, s->end - s->start);
    state->blocking = sum_capped(state->blocking, max64(0, s->to - s->from - LONG_TASK));
}

static void finish_totals(analysis_run *run)
{
    const total_state *state = run->state;
    if (run->recorded)
        table_add(run->out, (cell[]){cell_number(state->long_tasks), cell_number(state->longest),
                                     cell_number(state->blocking)});
}

const analysis task_totals = {
    STAT_PART(STAT_LONG_TASKS, STAT_BLOCKING), .needs = NEED_SLICES,      .from_zero = true,
    .state_size = sizeof(total_state),         .slice_classes = IS_TASK,  .reach = LOOKS_FOR_ANY,
    .on_thread = begin_total_thread,           .on_slice = add_to_totals, .on_end = finish_totals,
};

static const column start_columns[PROFILER_START_COLUMNS] = {
    [PROFILER_START_PATH] = PATH_COLUMN,
    [PROFILER_START_START] = START_COLUMN,
    [PROFILER_START_DUR] = DUR_COLUMN,
    [PROFILER_START_OWN_TIME] = {"profiler_us", COLUMN_TIME, MERGE_FIRST, ROLE_SELF},
};

typedef struct {
    outermost tasks;
    int64_t task_start;
} start_state;

static void begin_start_thread(analysis_run *run)
{
    ((start_state *)run->state)->tasks = NOTHING_OPEN;
}

/* One outside the range is listed too, since it can delay an input inside it. */
static void list_start(analysis_run *run, const slice *s)
{
    start_state *state = run->state;
    if (outermost_add(&state->tasks, s))
        state->task_start = s->start;
    if (s->classes & IS_PROFILER_START)
        table_add(run->out, (cell[]){path_cell(run), start_cell(run, state->task_start),
                                     cell_number(state->tasks.until - state->task_start),
                                     cell_number(s->end - s->start)});
}

const analysis profiler_starts = {
    IN_TIME_ORDER,
    .name = "profiler starts",
    COLUMNS(start_columns),
    .needs = NEED_SLICES,
    .state_size = sizeof(start_state),
    .slice_classes = IS_TASK | IS_PROFILER_START,
    .on_thread = begin_start_thread,
    .on_slice = list_start,
};
