/* list stacks: the samples in order, to read a start-up sequence from. */
#include "analysis/registry.h"
#include "replay/stack_times.h"

static const column columns[] = {
    PATH_COLUMN, START_COLUMN, DUR_COLUMN, {"stack", COLUMN_STACK, MERGE_FIRST}};

/* A stack among the names, and where its own name ends. */
typedef struct {
    uint32_t stack;
    size_t end;
} named_stack;

typedef struct {
    bool open;
    uint32_t stack;
    int64_t start, end;
    VEC(uint32_t) path;     /* innermost first */
    VEC(named_stack) named; /* those of the row before, outermost first */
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

/* Neighbours share most of their callers, whose names stay. */
static bool spell_names(aggregator *agg, stack_state *state)
{
    state->names.pool = agg->pool;
    for (uint32_t at = state->stack; at != ROOT_STACK;
         at = shown_from(agg, stack_in(agg, at)->parent))
        if (!VEC_PUSH(agg->pool, state->path, at))
            return false;
    size_t same = 0;
    for (; same < state->named.count && state->path.count &&
           state->named.items[same].stack == VEC_LAST(state->path);
         same++)
        state->path.count--;
    state->named.count = same;
    state->names.len = same ? VEC_LAST(state->named).end : 0;
    for (; state->path.count; state->path.count--) {
        const uint32_t at = VEC_LAST(state->path);
        if (!buffer_add_str(&state->names, shown_frame(agg, stack_in(agg, at)->frame).name) ||
            !buffer_add_char(&state->names, STACK_SEPARATOR) ||
            !VEC_PUSH(agg->pool, state->named, ((named_stack){at, state->names.len})))
            return false;
    }
    return true;
}

static void flush(aggregator *agg)
{
    stack_state *state = agg->state;
    const bool was_open = state->open;
    state->open = false;
    if (!was_open || !spell_names(agg, state))
        return;
    table_add(agg->out, (cell[]){path_cell(agg), start_cell(agg, state->start),
                                 cell_number(state->end - state->start),
                                 cell_text(buffer_str(&state->names))});
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    stack_state *state = agg->state;
    for (const seen_sample *s = samples; s < samples + count; s++) {
        const bool listed = sample_counts(s) && s->kind != STACK_IDLE;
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

static void end_thread(aggregator *agg)
{
    flush(agg);
    ((stack_state *)agg->state)->named.count = 0;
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
    .on_thread_end = end_thread,
};
