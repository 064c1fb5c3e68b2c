/* The ranking and the tree of slices by their subjects. */
#include "analysis/build/slice_subjects.h"
#include "replay/self_time.h"
#include "table/path_tree.h"

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"context", COLUMN_TEXT, MERGE_KEY, ROLE_URL},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
};

typedef struct {
    buffer name, context;
    int64_t self, below;
    bool is_recursive; /* it lies in a slice of the same row, whose total has its time */
} open_subject;

/* Each slice gives a row of its own, so this holds only those that are open. */
typedef struct {
    nest nest;
    subject_finder finder;
    VEC(open_subject) levels; /* past `depth`, they keep their buffers for later slices */
    size_t depth;
    aggregator *agg;
} ranking_state;

static void begin_ranking(aggregator *agg)
{
    *(ranking_state *)agg->state = (ranking_state){.finder = subject_finder_of(agg), .agg = agg};
}

static void write_rows_down_to(ranking_state *state, size_t depth)
{
    for (; state->depth > depth; state->depth--) {
        open_subject *own = &state->levels.items[state->depth - 1];
        const int64_t total = own->self + own->below;
        if (state->depth > 1)
            own[-1].below += total;
        state->agg->out->whole = sum_capped(state->agg->out->whole, own->self);
        table_add(state->agg->out,
                  (cell[]){cell_text(buffer_str(&own->name)), cell_text(buffer_str(&own->context)),
                           cell_number(1), cell_number(own->self),
                           cell_number(own->is_recursive ? 0 : total)});
    }
}

static void spend_on_level(void *state, uint32_t level, int64_t from, int64_t to)
{
    ((ranking_state *)state)->levels.items[level].self += to - from;
}

static void rank_slice(aggregator *agg, const slice *s)
{
    ranking_state *state = agg->state;
    if (!s->in_range)
        return;
    nest_advance(&state->nest, s, spend_on_level, state);
    write_rows_down_to(state, state->nest.open.count);
    if (!VEC_COVER(agg->pool, state->levels, state->depth))
        return;
    const call_frame frame = slice_as_frame(&state->finder, s);
    open_subject *own = &state->levels.items[state->depth];
    own->name.pool = own->context.pool = agg->pool;
    own->self = own->below = own->is_recursive = 0;
    buffer_set(&own->name, frame.name);
    buffer_set(&own->context, frame.url);
    for (const open_subject *outer = own; !own->is_recursive && outer-- > state->levels.items;)
        own->is_recursive = str_equal(buffer_str(&outer->name), frame.name) &&
                            str_equal(buffer_str(&outer->context), frame.url);
    nest_push(&state->nest, agg->pool, s, (uint32_t)state->depth++);
}

static void end_ranked_thread(aggregator *agg)
{
    ranking_state *state = agg->state;
    nest_end_thread(&state->nest, spend_on_level, state);
    write_rows_down_to(state, 0);
}

#define BY_SUBJECT                                                                                 \
    .name = "event", .keys = {subject_keys, SUBJECT_KEY_COUNT}, .needs = NEED_SLICES | NEED_NAMES, \
    .slice_classes = IS_ANY

const analysis top_subjects = {
    .command = "top",
    BY_SUBJECT,
    COLUMNS(columns),
    .sort_by = ROLE_SELF,
    .weigh_by = ROLE_SELF,
    .combine = COMBINE_SUM,
    .state_size = sizeof(ranking_state),
    .on_begin = begin_ranking,
    .on_slice = rank_slice,
    .on_thread_end = end_ranked_thread,
};

/* The tree */

/* About how many slices of a build are open at once, which turns a count into a length. */
enum { USUAL_DEPTH = 8 };

typedef struct {
    nest nest;
    subject_finder finder;
    path_tree paths;
    int64_t shortest; /* of the slices that get their subject */
} tree_state;

static void begin_tree(aggregator *agg)
{
    tree_state *state = agg->state;
    const trace *t = agg->trace;
    const uint64_t *share = agg->question->argument,
                   most = share ? *share : MOST_EVENTS_WITH_SUBJECTS;
    state->finder = subject_finder_of(agg);
    path_tree_init(&state->paths, agg->pool);
    if (t->facts.events > most)
        state->shortest =
            scale_by(t->end - t->zero, USUAL_DEPTH * (int64_t)agg->view->selection->chosen_count,
                     (int64_t)most);
}

static void spend_on_node(void *state, uint32_t node, int64_t from, int64_t to)
{
    path_node *own = &((tree_state *)state)->paths.nodes.items[node];
    own->self = sum_capped(own->self, to - from);
}

static void add_to_tree(aggregator *agg, const slice *s)
{
    tree_state *state = agg->state;
    if (!s->in_range)
        return;
    const call_frame frame =
        s->end - s->start >= state->shortest
            ? slice_as_frame(&state->finder, s)
            : (call_frame){trace_label_name(agg->trace, slice_of(s).label), STR("")};
    const uint32_t node =
        path_tree_child(&state->paths, nest_advance(&state->nest, s, spend_on_node, state),
                        dict_add(&state->paths.frames, frame_to_key(frame)));
    if (node != NO_ID)
        nest_push(&state->nest, agg->pool, s, node);
}

static void end_thread_of_tree(aggregator *agg)
{
    tree_state *state = agg->state;
    nest_end_thread(&state->nest, spend_on_node, state);
}

static void finish_tree(aggregator *agg)
{
    tree_state *state = agg->state;
    for (size_t i = 0; i < state->paths.nodes.count; i++)
        agg->out->whole = sum_capped(agg->out->whole, state->paths.nodes.items[i].self);
    path_tree_write(&state->paths, agg->out);
}

const analysis subject_tree = {
    .command = "tree",
    BY_SUBJECT,
    TREE_COLUMNS,
    .weigh_by = ROLE_TOTAL,
    .combine = COMBINE_TREE,
    .rows_are_final = true,
    .state_size = sizeof(tree_state),
    .on_begin = begin_tree,
    .on_slice = add_to_tree,
    .on_thread_end = end_thread_of_tree,
    .on_end = finish_tree,
};
