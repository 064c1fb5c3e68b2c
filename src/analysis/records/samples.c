/* A row for each sample, and for each stack. Both number the stacks as samples first reach them,
 * and so agree on their ids. */
#include "analysis/records/records.h"
#include "base/id_map.h"

enum { SAMPLE_STACK_ID = 5 };

static const column sample_columns[] = {
    PATH_COLUMN,  PID_COLUMN, TID_COLUMN,
    START_COLUMN, DUR_COLUMN, [SAMPLE_STACK_ID] = {"stack_id", COLUMN_INTEGER},
};

static const column stack_columns[] = {
    PATH_COLUMN,
    TREE_COLUMNS,
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"url", COLUMN_TEXT, MERGE_FIRST, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_FIRST, ROLE_LINE},
    {"column", COLUMN_INTEGER, MERGE_FIRST, ROLE_COLUMN},
};

/* The id of the empty path, which has no row. */
enum { NO_STACK = 0 };

typedef struct {
    id_map ids;            /* by the trace's stack */
    pair_map ids_by_parts; /* --hide and source maps can make two stacks the same */
    VEC(uint32_t) depths;  /* by id, from 1 */
    VEC(uint32_t) unnumbered;
} stack_numbers;

static cell id_cell(uint32_t id)
{
    return id == NO_STACK ? NULL_CELL : cell_number(id);
}

static uint32_t child_of(aggregator *agg, stack_numbers *n, uint32_t parent, uint32_t frame)
{
    const uint32_t shown = trace_shown_frame(agg->trace, frame),
                   known = pair_map_get(&n->ids_by_parts, parent, shown);
    if (known != NO_ID)
        return known;
    const uint32_t depth = parent == NO_STACK ? 0 : n->depths.items[parent - 1] + 1;
    if (!VEC_PUSH(agg->pool, n->depths, depth))
        return NO_ID;
    const uint32_t id = (uint32_t)n->depths.count;
    const call_frame top = shown_frame(agg, frame);
    if (agg->analysis == &stack_rows)
        table_add(agg->out, (cell[]){path_cell(agg), id_cell(id), id_cell(parent),
                                     cell_number(depth), cell_text(top.name), cell_text(top.url),
                                     cell_position(top.line), cell_position(top.column)});
    return pair_map_set(&n->ids_by_parts, agg->pool, parent, shown, id);
}

/* NO_ID on failure. */
static uint32_t id_of(aggregator *agg, stack_numbers *n, uint32_t stack)
{
    selection *chosen = agg->view->selection;
    for (; stack != ROOT_STACK && id_map_get(&n->ids, stack) == NO_ID;
         stack = stack_in(agg, stack)->parent)
        if (!VEC_PUSH(agg->pool, n->unnumbered, stack))
            return NO_ID;
    uint32_t id = stack == ROOT_STACK ? NO_STACK : id_map_get(&n->ids, stack);
    for (; id != NO_ID && n->unnumbered.count; n->unnumbered.count--) {
        const uint32_t frame = stack_in(agg, VEC_LAST(n->unnumbered))->frame;
        if (!chosen->selectors->hide || !selection_hides_frame(chosen, frame))
            id = child_of(agg, n, id, frame);
        id = id_map_set(&n->ids, agg->pool, VEC_LAST(n->unnumbered), id);
    }
    return id;
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    const bool needs_ids = table_column_is_read(agg->out, SAMPLE_STACK_ID);
    const cell path = path_cell(agg), pid = cell_text(trace_pid(agg->trace, agg->thread)),
               tid = cell_text(trace_tid(agg->trace, agg->thread));
    for (const seen_sample *s = samples; s < samples + count; s++)
        if (sample_counts(s))
            table_add(agg->out,
                      (cell[]){path, pid, tid, start_cell(agg, s->sample->time),
                               cell_number(s->sample->dur),
                               id_cell(needs_ids ? id_of(agg, agg->state, s->stack) : NO_STACK)});
}

static void add_stacks(aggregator *agg, const seen_sample *samples, size_t count)
{
    for (const seen_sample *s = samples; s < samples + count; s++)
        if (sample_counts(s))
            id_of(agg, agg->state, s->stack);
}

const analysis sample_rows = {
    COLUMNS(sample_columns),   .needs = NEED_SAMPLES,
    .all_threads = true,       .state_size = sizeof(stack_numbers),
    .on_samples = add_samples,
};

const analysis stack_rows = {
    COLUMNS(stack_columns),
    .needs = NEED_SAMPLES,
    .features = HAS_FUNCTIONS,
    .all_threads = true,
    .state_size = sizeof(stack_numbers),
    .on_samples = add_stacks,
};
