#include "trace/stack_weaver.h"

bool weaver_init(stack_weaver *w, pool *p, stack_table *stacks)
{
    *w = (stack_weaver){.pool = p, .stacks = stacks};
    return VEC_PUSH(p, w->open, (woven_slice){NO_ID, ROOT_STACK, ROOT_STACK});
}

/* A parent's id is below its children's. */
static uint32_t shared_part(const stack_table *stacks, uint32_t a, uint32_t b)
{
    while (a != b && a != ROOT_STACK && b != ROOT_STACK) {
        if (a > b)
            a = stack_at(stacks, a)->parent;
        else
            b = stack_at(stacks, b)->parent;
    }
    return a == b ? a : ROOT_STACK;
}

/* NO_ID if it has not been woven yet. */
ALWAYS_INLINE uint32_t known_weave(const stack_weaver *w, size_t level, uint32_t script)
{
    const woven_slice *own = &w->open.items[level];
    if (level == 0)
        return script;
    return script == own->caller ? own->stack : pair_map_get(&w->woven, own->stack, script);
}

/* Takes frames off the end until what is left is known, and then puts them back one by one. */
NEVER_INLINE static uint32_t weave_anew(stack_weaver *w, size_t level, uint32_t script)
{
    uint32_t stack, shared = NO_ID;
    while ((stack = known_weave(w, level, script)) == NO_ID) {
        const woven_slice *own = &w->open.items[level];
        const call_stack *top = stack_at(w->stacks, script);
        if (shared == NO_ID)
            shared = shared_part(w->stacks, own->caller, script);
        const bool ends_in_slice = script == shared;
        if (own->stack == NO_ID ||
            !VEC_PUSH(w->pool, w->steps,
                      (weaving_step){ends_in_slice ? own->frame : top->frame, own->stack, script}))
            return NO_ID;
        if (ends_in_slice) {
            level--;
            shared = NO_ID;
        } else {
            script = top->parent;
        }
    }
    for (; w->steps.count; w->steps.count--) {
        const weaving_step step = VEC_LAST(w->steps);
        stack = pair_map_set(&w->woven, w->pool, step.slice_stack, step.script,
                             stack_with_frame(w->stacks, stack, step.frame, STACK_CODE));
    }
    return stack;
}

/* The stack with all of `script` and the slices up to that level, and then the frame. */
static uint32_t weave_and_add(stack_weaver *w, size_t level, uint32_t script, uint32_t frame)
{
    const uint32_t known = known_weave(w, level, script);
    return stack_with_frame(w->stacks,
                            LIKELY(known != NO_ID) ? known : weave_anew(w, level, script), frame,
                            STACK_CODE);
}

bool weaver_push(stack_weaver *w, uint32_t frame, uint32_t caller)
{
    const uint32_t stack = weave_and_add(w, w->open.count - 1, caller, frame);
    return stack != NO_ID && VEC_PUSH(w->pool, w->open, (woven_slice){frame, caller, stack});
}

void weaver_rehang(stack_weaver *w, size_t level, uint32_t caller)
{
    if (w->open.items[level].caller == caller && weaver_caller(w) == caller)
        return;
    for (; level < w->open.count; level++) {
        woven_slice *own = &w->open.items[level];
        own->stack = weave_and_add(w, level - 1, caller, own->frame);
        own->caller = caller;
    }
}

uint32_t weaver_function(stack_weaver *w, uint32_t script)
{
    const call_stack *top = stack_at(w->stacks, script);
    return w->open.count == 1 ? script
                              : weave_and_add(w, w->open.count - 1, top->parent, top->frame);
}
