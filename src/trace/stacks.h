/* The stacks that samples can have. The trace holds those that were recorded. A collection is shown
 * on top of the code that ran before it, and --native puts slices among the functions, which makes
 * further stacks and frames. They are found only as samples are replayed, so they belong to the
 * reader, and their ids follow those of the trace. */
#ifndef TRACE_STACKS_H
#define TRACE_STACKS_H

#include "base/pair_map.h"
#include "trace/trace.h"

typedef struct {
    const trace *trace;
    pool *pool;
    VEC(call_stack) added;
    pair_map added_by_parts; /* by parent and frame */
    dict added_frames;       /* a name, and as the tag whether it is that of a slice */
} stack_table;

static inline size_t stack_count(const stack_table *stacks)
{
    return stacks->trace->stacks.count + stacks->added.count;
}

/* Valid until the table grows. */
ALWAYS_INLINE const call_stack *stack_at(const stack_table *stacks, uint32_t id)
{
    const size_t recorded = stacks->trace->stacks.count;
    return LIKELY(id < recorded) ? &stacks->trace->stacks.items[id]
                                 : &stacks->added.items[id - recorded];
}

/* The stack `beneath` with the frame on top. NO_ID on failure, and if either is NO_ID. */
static inline uint32_t stack_with_frame(stack_table *stacks, uint32_t beneath, uint32_t frame,
                                        stack_kind kind)
{
    const uint32_t known = pair_map_get(&stacks->added_by_parts, beneath, frame);
    if (LIKELY(known != NO_ID) || beneath == NO_ID || frame == NO_ID)
        return known;
    const uint32_t id = (uint32_t)stack_count(stacks);
    const call_stack added = {
        beneath, frame, beneath == ROOT_STACK ? id : stack_at(stacks, beneath)->outermost, kind};
    return VEC_PUSH(stacks->pool, stacks->added, added)
               ? pair_map_set(&stacks->added_by_parts, stacks->pool, beneath, frame, id)
               : NO_ID;
}

/* A frame that has only a name. NO_ID on failure. */
static inline uint32_t stack_add_frame(stack_table *stacks, str name, bool is_event)
{
    stacks->added_frames.pool = stacks->pool;
    const uint32_t index = dict_add(&stacks->added_frames, (dict_key){name, .tag = is_event});
    return index == NO_ID ? NO_ID : (uint32_t)dict_count(&stacks->trace->frames) + index;
}

static inline bool stack_frame_is_event(const stack_table *stacks, uint32_t frame)
{
    const size_t recorded = dict_count(&stacks->trace->frames);
    return frame >= recorded && dict_get(&stacks->added_frames, (uint32_t)(frame - recorded)).tag;
}

/* As trace_frame(), but for added frames too. */
static inline call_frame stack_frame(const stack_table *stacks, uint32_t frame)
{
    const size_t recorded = dict_count(&stacks->trace->frames);
    if (frame < recorded)
        return trace_frame(stacks->trace, frame);
    return (call_frame){dict_str(&stacks->added_frames, (uint32_t)(frame - recorded)), STR("")};
}

#endif
