/* CPU profiles as they are rebuilt from nodes and samples that come in any order. */
#ifndef TRACE_PROFILE_H
#define TRACE_PROFILE_H

#include "base/id_map.h"
#include "base/units.h"
#include "format/frame.h"
#include "spool/numbers.h"

typedef enum { STACK_CODE, STACK_IDLE, STACK_PROGRAM, STACK_GC } stack_kind;

stack_kind stack_kind_named(str function_name);

/* One call path. A parent's index is below its children's, and ROOT_STACK is the empty path. */
typedef struct {
    uint32_t parent, frame;
    uint32_t outermost; /* the ancestor that is a child of the root */
    stack_kind kind;    /* of its top frame */
} call_stack;

enum { ROOT_STACK = 0 };

/* A node as the file has it. */
typedef struct {
    uint32_t parent; /* an index, or NO_ID */
    uint32_t frame;  /* NO_ID while the node is only referred to */
    uint32_t hits;
    uint32_t location; /* of $vscode, or NO_ID */
} tree_node;

/* Self hits on one line, from `positionTicks`; or a whole node's, from `hitCount`. */
typedef struct {
    uint32_t node; /* an index while the tree is read, and then a stack */
    uint32_t line, ticks;
} line_ticks;

typedef struct {
    VEC(tree_node) nodes; /* freed once the stacks are built */
    VEC(line_ticks) ticks, hits;

    /* From the file's ids to the node's index, and once the tree is built to its stack. Ids are
     * nearly always small and dense; the dict numbers the others. */
    id_map by_small_id;
    dict large_ids;
    id_map by_large_id;
    bool built;
    bool has_states; /* an (idle) or a (program) node */
    bool is_first;   /* a file's first tree may take a larger `by_small_id`; thousands could not */
} call_tree;

/* The sum of a group of deltas, and the extremes of its running sum; or of absolute times. */
typedef struct {
    int64_t sum, least, most;
    bool steps_back, overflows;
} time_summary;

typedef struct {
    uint32_t thread; /* NO_ID until its Profile event is seen */
    uint32_t label;  /* of that event, or NO_ID */
    int rank;        /* of several on one thread the lowest is used */
    uint64_t offset;
    int64_t start, end; /* end may be UNKNOWN */
    call_tree *tree;

    number_list nodes, times, lines, columns;
    bool absolute_times;
    bool untimed; /* there are only hit counts, or it is a heap profile */

    /* From an index: the lists above are empty, and the samples are in sample_blocks. */
    bool is_in_blocks;
    uint64_t unknown_samples; /* that name no node */

    /* Where a profiler writes no samples while it waits; else all zero. */
    int64_t usual_interval, longest_interval; /* an interval above the second is a gap */
    uint32_t idle_stack;

    /* How far samples are out of order decides how they are sorted. */
    time_summary all_times;
    int64_t older_most, recent_most; /* the latest times as of the last two checkpoints */
    uint64_t last_checkpoint;        /* how many times had been added by then */
    bool far_out_of_order;
} profile;

/* The node with that id, made if need be; NO_ID on failure. */
uint32_t call_tree_node(call_tree *tree, pool *p, int64_t id);

uint32_t call_tree_find_large(const call_tree *tree, int64_t id);

/* The index or stack of the node with that id, or NO_ID. */
static inline uint32_t call_tree_find(const call_tree *tree, int64_t id)
{
    const uint32_t found = id_map_get(&tree->by_small_id, (size_t)id);
    return LIKELY(found != NO_ID) ? found : call_tree_find_large(tree, id);
}

/* The one profile of a .cpuprofile has this as its pid and id, and so has its thread by default. */
static inline dict_key document_profile_key(void)
{
    static const char zero[PADDING] = "0";
    return (dict_key){{zero, 1}, {zero, 1}, 0};
}

time_summary summarise_times(const int64_t *values, size_t count, bool absolute);

/* Call before the group is added to `times`. */
void profile_note_times(profile *p, const time_summary *group, size_t sample_block);

/* Whether its samples are sorted through the spool, since a sliding window would not do. */
static inline bool profile_needs_sorting(const profile *p)
{
    return p->far_out_of_order || (p->all_times.steps_back && p->times.count < p->nodes.count);
}

/* No sample lies further than this from its place in time order, unless far_out_of_order. */
static inline size_t profile_reorder_window(size_t sample_block)
{
    return 2 * (sample_block + NUMBERS_AT_MOST);
}

#endif
