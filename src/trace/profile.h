/* CPU profiles as they are rebuilt from nodes and samples that come in any order. */
#ifndef TRACE_PROFILE_H
#define TRACE_PROFILE_H

#include "base/dict.h"
#include "base/units.h"
#include "spool/numbers.h"

typedef enum { STACK_CODE, STACK_IDLE, STACK_PROGRAM, STACK_GC } stack_kind;

stack_kind stack_kind_named(str function_name);

/* One call path. A parent's index is below its children's, and ROOT_STACK is the empty path. */
typedef struct {
    uint32_t parent, frame;
    uint32_t outermost;    /* the ancestor that is a child of the root */
    uint32_t with_gc : 30; /* the same path under (garbage collector), or 0 until that is needed */
    uint32_t kind : 2;
} call_stack;

enum { ROOT_STACK = 0 };

typedef struct {
    uint32_t parent; /* 1 + an index, or 0 */
    uint32_t frame;  /* NO_ID while the node is only referred to */
    uint32_t hits;
    uint32_t location; /* 1 + a $vscode location, or 0 */
} tree_node;

/* Self hits on one line, from `positionTicks`; or a whole node's, from `hitCount`. */
typedef struct {
    uint32_t node; /* an index while the tree is read, and then a stack */
    uint32_t line, ticks;
} line_ticks;

typedef struct {
    VEC(tree_node) nodes; /* freed once the stacks are built */
    VEC(line_ticks) ticks, hits;

    /* From the file's ids to 1 + the node's index, and later to 1 + its stack. Ids are small and
     * dense nearly always; the dict is for the others. */
    VEC(uint32_t) by_small_id;
    dict large_ids;
    VEC(uint32_t) by_large_id;
    bool built;
    bool has_states; /* an (idle) or a (program) node */
    bool is_first;   /* of the file, and so allowed to spend more on its array */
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
    bool untimed; /* there are only hit counts */

    /* Where a profiler writes no samples while it waits; else all zero. */
    int64_t usual_interval, longest_interval; /* an interval above the second is a gap */
    uint32_t idle_stack;

    /* How far samples are out of order decides how they are sorted. */
    time_summary all_times;
    int64_t older_most, recent_most;
    uint64_t last_checkpoint;
    bool far_out_of_order;
} profile;

/* The node with that id, made if need be; NO_ID on failure. */
uint32_t call_tree_node(call_tree *tree, pool *p, int64_t id);

uint32_t call_tree_find_large(const call_tree *tree, int64_t id);

/* 1 + the index or stack, or 0. */
static inline uint32_t call_tree_find(const call_tree *tree, int64_t id)
{
    if (LIKELY((uint64_t)id < tree->by_small_id.count && tree->by_small_id.items[id]))
        return tree->by_small_id.items[id];
    return call_tree_find_large(tree, id);
}

time_summary summarise_times(const int64_t *values, size_t count, bool absolute);

/* Call before the group is added to `times`. */
void profile_note_times(profile *p, const time_summary *group, size_t sample_block);

/* No sample lies further than this from its place in time order, unless far_out_of_order. */
static inline size_t profile_reorder_window(size_t sample_block)
{
    return 2 * (sample_block + NUMBERS_AT_MOST);
}

#endif
