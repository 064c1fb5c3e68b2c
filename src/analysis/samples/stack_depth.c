/* The deepest sampled stack, for stat; and the time in stacks that were too deep to keep. */
#include "analysis/samples/stack_depth.h"

#include "analysis/registry.h"

typedef struct {
    VEC(uint32_t) depths; /* by stack; a collection adds no frame */
    uint32_t deepest;
    id_map matches; /* by truncated stack */
    int64_t unseen;
} depth_state;

static bool measure_new_stacks(aggregator *agg, depth_state *state)
{
    const size_t count = stacks_so_far(agg);
    if (!VEC_RESERVE(agg->pool, state->depths, count))
        return false;
    uint32_t *depths = state->depths.items;
    for (size_t stack = state->depths.count; stack < count; stack++) {
        const call_stack *own = stack_in(agg, (uint32_t)stack);
        depths[stack] = stack == ROOT_STACK ? 0 : depths[own->parent] + (own->kind != STACK_GC);
    }
    state->depths.count = count;
    return true;
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    depth_state *state = agg->state;
    if (!measure_new_stacks(agg, state))
        return;
    for (const seen_sample *s = samples; s < samples + count; s++)
        if (UNLIKELY(state->depths.items[s->sample->stack] > state->deepest) && sample_counts(s))
            state->deepest = state->depths.items[s->sample->stack];
}

static void finish(aggregator *agg)
{
    if (selection_has_any_samples(agg->view->selection))
        table_add(agg->out, (cell[]){cell_number(((depth_state *)agg->state)->deepest)});
}

const analysis stack_depth = {
    STAT_COMPONENT(STAT_DEEPEST_STACK, STAT_DEEPEST_STACK),
    .needs = NEED_SAMPLES,
    .from_zero = true,
    .reach = LOOKS_IN_RANGE,
    .state_size = sizeof(depth_state),
    .on_samples = add_samples,
    .on_end = finish,
};

static bool has_match(aggregator *agg, depth_state *state, uint32_t stack)
{
    uint32_t found = id_map_get(&state->matches, stack);
    if (found != NO_ID)
        return found;
    found = false;
    for (uint32_t at = stack; !found && at != ROOT_STACK; at = stack_in(agg, at)->parent)
        found =
            call_frame_matches(shown_frame(agg, stack_in(agg, at)->frame), agg->question->argument);
    id_map_set(&state->matches, agg->pool, stack, found);
    return found;
}

static void add_unseen(aggregator *agg, const seen_sample *samples, size_t count)
{
    depth_state *state = agg->state;
    if (!measure_new_stacks(agg, state))
        return;
    for (const seen_sample *s = samples; s < samples + count; s++)
        if (UNLIKELY(state->depths.items[s->sample->stack] >= TRUNCATED_DEPTH) &&
            s->stack != NO_ID && !has_match(agg, state, s->sample->stack))
            state->unseen = sum_capped(state->unseen, sample_weight(s));
}

static void finish_unseen(aggregator *agg)
{
    const depth_state *state = agg->state;
    if (state->unseen && agg->trace->facts.format != FORMAT_HEAPPROFILE)
        table_add(agg->out, (cell[]){cell_number(state->unseen)});
}

static const column unseen_columns[] = {DUR_COLUMN};

const analysis unseen_total = {
    .command = "unseen in",
    COLUMNS(unseen_columns),
    .needs = NEED_SAMPLES,
    .from_zero = true,
    .reach = LOOKS_IN_RANGE,
    .state_size = sizeof(depth_state),
    .on_samples = add_unseen,
    .on_end = finish_unseen,
};
