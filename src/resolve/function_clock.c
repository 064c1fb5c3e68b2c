#include "resolve/function_clock.h"

/* The new frames enter first, so a function that only moves to another caller stays. */
void function_clock_change(function_clock *c, uint32_t stack, int64_t time)
{
    if (!VEC_COVER(c->pool, c->is_open, stack_count(c->stacks)) ||
        !VEC_COVER(c->pool, c->by_frame, dict_count(&c->stacks->trace->frames)))
        return;
    bool *is_open = c->is_open.items;
    function_time *times = c->by_frame.items;
    uint32_t shared = stack;
    while (shared != ROOT_STACK && !is_open[shared]) {
        const call_stack *top = stack_at(c->stacks, shared);
        is_open[shared] = true;
        if (top->kind == STACK_CODE && times[top->frame].calls++ == 0)
            times[top->frame].since = time;
        shared = top->parent;
    }
    for (uint32_t left = c->stack; left != shared;) {
        const call_stack *top = stack_at(c->stacks, left);
        is_open[left] = false;
        left = top->parent;
        if (top->kind != STACK_CODE || --times[top->frame].calls)
            continue;
        function_time *own = &times[top->frame];
        own->total += time - own->since;
        if (time - own->since > c->long_stretch && c->found)
            c->found(c->state, top->frame, own->since, time);
    }
    c->stack = stack;
}
