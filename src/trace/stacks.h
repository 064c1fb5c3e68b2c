/* The stacks that samples can have. The trace holds those that were recorded. A collection is shown
 * on top of the code that ran before it, which makes further stacks; they are found only as samples
 * are replayed, so they belong to the reader, and their ids follow those of the trace. */
#ifndef TRACE_STACKS_H
#define TRACE_STACKS_H

#include "trace/trace.h"

typedef struct {
    const trace *trace;
    pool *pool;
    VEC(call_stack) collections;
    id_map collection_on; /* by the stack beneath */
} stack_table;

static inline size_t stack_count(const stack_table *stacks)
{
    return stacks->trace->stacks.count + stacks->collections.count;
}

/* Valid until the table grows. */
ALWAYS_INLINE const call_stack *stack_at(const stack_table *stacks, uint32_t id)
{
    const size_t recorded = stacks->trace->stacks.count;
    return LIKELY(id < recorded) ? &stacks->trace->stacks.items[id]
                                 : &stacks->collections.items[id - recorded];
}

/* The stack `beneath` with the collector's frame on top; NO_ID on failure. */
static inline uint32_t stack_with_collection(stack_table *stacks, uint32_t beneath, uint32_t frame)
{
    const uint32_t known = id_map_get(&stacks->collection_on, beneath);
    if (known != NO_ID)
        return known;
    const call_stack added = {beneath, frame, stack_at(stacks, beneath)->outermost, STACK_GC};
    return VEC_PUSH(stacks->pool, stacks->collections, added)
               ? id_map_set(&stacks->collection_on, stacks->pool, beneath,
                            (uint32_t)stack_count(stacks) - 1)
               : NO_ID;
}

#endif
