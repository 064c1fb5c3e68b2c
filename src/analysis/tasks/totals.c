/* The totals of tasks for `stat`, and the times by which they are numbered. */
#include "analysis/registry.h"
#include "analysis/tasks/tasks.h"
#include "replay/self_time.h"

typedef struct {
    outermost tasks;

    int64_t long_tasks, longest, blocking;
} total_state;

static void begin_total_thread(aggregator *agg)
{
    ((total_state *)agg->state)->tasks = NOTHING_OPEN;
    agg->recorded |= agg->trace->threads.items[agg->thread].tasks == TASKS_BY_TURNS &&
                     selection_has_samples(agg->view->selection, agg->thread);
}

static void add_to_totals(aggregator *agg, const slice *s)
{
    total_state *state = agg->state;
    agg->recorded = true;
    if (!outermost_add(&state->tasks, s) || !s->in_range || !task_is_listed(agg, s))
        return;
    state->long_tasks += s->end - s->start > LONG_TASK;
    state->longest = max64(state->longest, s->end - s->start);
    state->blocking = sum_capped(state->blocking, max64(0, s->to - s->from - LONG_TASK));
}

static void finish_totals(aggregator *agg)
{
    const total_state *state = agg->state;
    if (agg->recorded)
        table_add(agg->out, (cell[]){cell_number(state->long_tasks), cell_number(state->longest),
                                     cell_number(state->blocking)});
}

const analysis task_totals = {
    STAT_COMPONENT(STAT_LONG_TASKS, STAT_BLOCKING),
    .needs = NEED_SLICES | NEED_SAMPLES | NEED_LOOP_TURNS,
    .from_zero = true,
    .state_size = sizeof(total_state),
    .slice_classes = IS_TASK | IS_SAMPLED_TASK,
    .reach = LOOKS_FOR_ANY,
    .on_thread = begin_total_thread,
    .on_slice = add_to_totals,
    .on_end = finish_totals,
};

static const column time_columns[] = {START_COLUMN, DUR_COLUMN};

static void list_if_long(aggregator *agg, const slice *s)
{
    if (outermost_add(&((total_state *)agg->state)->tasks, s) && s->end - s->start > LONG_TASK &&
        task_is_listed(agg, s))
        table_add(agg->out, (cell[]){start_cell(agg, s->start), cell_number(s->end - s->start)});
}

/* The rows of list_tasks, at far less cost. */
static const analysis long_task_times = {
    IN_TIME_ORDER,
    .name = "task times",
    COLUMNS(time_columns),
    .needs = NEEDS_OF_LISTED_TASKS,
    .state_size = sizeof(total_state),
    .slice_classes = IS_LISTED_TASK,
    .on_thread = begin_total_thread,
    .on_slice = list_if_long,
};

row_ids task_ids_open(const aggregator *agg)
{
    return row_ids_open(agg, "task", &long_task_times, LONG_TASK);
}
