/* list stacks: the samples in order, to read a start-up sequence from. */
#include "analysis/registry.h"
#include "replay/stack_times.h"

static const column columns[] = {
    PATH_COLUMN, START_COLUMN, DUR_COLUMN, {"stack", COLUMN_STACK, MERGE_FIRST}};

typedef struct {
    bool open;
    uint32_t stack;
    int64_t start, end;
    VEC(uint32_t) frames;
    buffer names;
} stack_state;

/* Past hidden frames, to one that is shown or to the root. */
static uint32_t shown_from(aggregator *agg, uint32_t stack)
{
    selection *chosen = agg->view->selection;
    return chosen->filters_stacks ? selection_filter_stack(chosen, stack).shown : stack;
}

static bool look_alike(aggregator *agg, uint32_t a, uint32_t b)
{
    for (; a != b; a = shown_from(agg, stack_in(agg, a)->parent),
                   b = shown_from(agg, stack_in(agg, b)->parent))
        if (a == ROOT_STACK || b == ROOT_STACK ||
            !str_equal(shown_frame(agg, stack_in(agg, a)->frame).name,
                       shown_frame(agg, stack_in(agg, b)->frame).name))
            return false;
    return true;
}

static void flush(aggregator *agg)
{
    stack_state *state = agg->state;
    if (!state->open)
        return;
    state->open = false;
    state->names.pool = agg->pool;
    state->names.len = 0;
    for (uint32_t at = state->stack; at != ROOT_STACK;
         at = shown_from(agg, stack_in(agg, at)->parent))
        if (!VEC_PUSH(agg->pool, state->frames, stack_in(agg, at)->frame))
            return;
    for (; state->frames.count; state->frames.count--) {
        buffer_add_str(&state->names, shown_frame(agg, VEC_LAST(state->frames)).name);
        buffer_add_char(&state->names, STACK_SEPARATOR);
    }
    table_add(agg->out, (cell[]){path_cell(agg), start_cell(agg, state->start),
                                 cell_number(state->end - state->start),
                                 cell_text(buffer_str(&state->names))});
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    stack_state *state = agg->state;
    for (const seen_sample *s = samples; s < samples + count; s++) {
        const bool listed = sample_counts(s) && sample_kind(agg->view, s) != STACK_IDLE;
        if (state->open && !(listed && look_alike(agg, s->stack, state->stack)))
            flush(agg);
        if (!listed)
            continue;
        if (!state->open)
            state->start = s->sample->time;
        state->open = true;
        state->stack = s->stack;
        state->end = s->sample->time + s->sample->dur;
    }
}

const analysis list_stacks = {
    IN_TIME_ORDER,
    .name = "stacks",
    .order = ROWS_SORTED_BY_THREAD,
    .summary = "the sampled stacks in order, equal neighbours merged",
    .recorded_by = SAMPLES_RECORDED_BY,
    COLUMNS(columns),
    .needs = NEED_SAMPLES,
    .features = HAS_FUNCTIONS,
    .state_size = sizeof(stack_state),
    .on_samples = add_samples,
    .on_thread_end = flush,
};
