/* tree: every call path with its self time. Merging, totals and order come when files are added up.
 */
#include "analysis/registry.h"
#include "replay/row_keys.h"
#include "replay/self_time.h"
#include "replay/stack_times.h"
#include "table/path_tree.h"

static void write_stack(aggregator *agg, uint32_t frame, size_t depth, stack_time own,
                        int64_t total)
{
    const call_frame f = shown_frame(agg, frame);
    table_add(agg->out, (cell[]){cell_number((int64_t)depth), cell_text(f.name), cell_text(f.url),
                                 cell_position(f.line), cell_position(f.column),
                                 cell_number(own.self), cell_number(total),
                                 cell_number((int64_t)own.samples), frame_kind_cell(agg, frame)});
}

static void finish_samples(aggregator *agg)
{
    stack_times_visit(agg, &(stack_visitor){.enter = write_stack});
}

static size_t column_of_kind(const question *q)
{
    return q->native != NATIVE_NOWHERE;
}

const analysis sample_tree = {
    .command = "tree",
    .name = "function",
    TREE_COLUMNS,
    .more_columns = column_of_kind,
    .weigh_by = ROLE_TOTAL,
    .combine = COMBINE_TREE,
    FROM_SAMPLES,
    .features = HAS_FUNCTIONS,
    .takes_native = true,
    .state_size = sizeof(stack_times),
    .reach = LOOKS_IN_RANGE,
    .on_samples = stack_times_add,
    .on_end = finish_samples,
};

typedef struct {
    nest nest;
    path_tree paths;
    row_namer namer;
    id_map frame_of_shortcut;
} slice_state;

static void begin_slices(aggregator *agg)
{
    slice_state *state = agg->state;
    path_tree_init(&state->paths, agg->pool);
    row_namer_init(&state->namer, agg);
}

static void spend(void *state, uint32_t node, int64_t from, int64_t to)
{
    path_node *own = &((slice_state *)state)->paths.nodes.items[node];
    own->self = sum_capped(own->self, to - from);
}

static void add_slice(aggregator *agg, const slice *s)
{
    slice_state *state = agg->state;
    if (!s->in_range)
        return;
    const uint32_t shortcut = row_shortcut(&state->namer, s);
    uint32_t frame = id_map_get(&state->frame_of_shortcut, shortcut);
    if (frame == NO_ID) {
        /* A slice that lacks an arg leaves its time and its children to its parent. */
        if (!row_namer_take(&state->namer, s))
            return;
        frame = dict_add_str(&state->paths.frames, buffer_str(&state->namer.name));
        if (shortcut != NO_ID)
            id_map_set(&state->frame_of_shortcut, agg->pool, shortcut, frame);
    }
    const uint32_t node =
        path_tree_child(&state->paths, nest_advance(&state->nest, s, spend, state), frame);
    if (node != NO_ID)
        nest_push(&state->nest, agg->pool, s, node);
}

static void end_thread(aggregator *agg)
{
    slice_state *state = agg->state;
    nest_end_thread(&state->nest, spend, state);
}

static void finish_slices(aggregator *agg)
{
    slice_state *state = agg->state;
    nest_warn_of_overlaps(&state->nest, agg->job);
    for (size_t i = 0; i < state->paths.nodes.count; i++)
        agg->out->whole = sum_capped(agg->out->whole, state->paths.nodes.items[i].self);
    path_tree_write(&state->paths, agg->out);
}

const analysis slice_tree = {
    .command = "tree",
    .name = "event",
    .recorded_by = "X or B/E events",
    TREE_COLUMNS,
    .weigh_by = ROLE_TOTAL,
    .combine = COMBINE_TREE,
    .needs = NEED_SLICES | NEED_NAMES,
    .features = HAS_EVENT_NAMES,
    .rows_are_final = true,
    ONE_KEY(KEY_EVENT),
    .state_size = sizeof(slice_state),
    .slice_classes = IS_ANY,
    .reach = LOOKS_IN_RANGE,
    .on_begin = begin_slices,
    .on_slice = add_slice,
    .on_thread_end = end_thread,
    .on_end = finish_slices,
};
