#include "replay/main_callers.h"

#include "replay/stack_times.h"

typedef struct {
    uint32_t builtin, caller;
    int64_t self;
} call_time;

typedef struct {
    pair_map index; /* by the two frames */
    VEC(call_time) all;
} call_times;

static bool add_call(call_times *calls, pool *p, call_time call)
{
    const uint32_t known = pair_map_get(&calls->index, call.builtin, call.caller);
    if (known == NO_ID)
        return VEC_PUSH(p, calls->all, call) &&
               pair_map_set(&calls->index, p, call.builtin, call.caller,
                            (uint32_t)calls->all.count - 1) != NO_ID;
    calls->all.items[known].self = sum_capped(calls->all.items[known].self, call.self);
    return true;
}

/* Apps wrap a built-in under its own name, as in window.setTimeout, and that names no cause. */
static uint32_t caller_past_wrappers(aggregator *agg, const uint32_t *nearest, uint32_t stack)
{
    const str builtin = shown_frame(agg, stack_in(agg, stack)->frame).name;
    uint32_t caller = nearest[stack];
    const uint32_t above = nearest[stack_in(agg, caller)->parent];
    const str name = shown_frame(agg, stack_in(agg, caller)->frame).name;
    const char *dot = str_find_last(name, ".");
    if (above != NO_ID && str_equal(dot ? str_between(dot + 1, str_end(name)) : name, builtin))
        caller = above;
    return trace_shown_frame(agg->trace, stack_in(agg, caller)->frame);
}

static bool add_up_calls(aggregator *agg, pool *p, call_times *calls)
{
    const stack_times *times = agg->state;
    selection *chosen = agg->view->selection;
    uint32_t *nearest = POOL_ARRAY(p, uint32_t, times->by_stack.count + 1); /* stack with a URL */
    if (!nearest)
        return false;
    nearest[ROOT_STACK] = NO_ID;
    for (uint32_t stack = ROOT_STACK + 1; stack < times->by_stack.count; stack++) {
        const call_stack *own = stack_in(agg, stack);
        const uint32_t frame = trace_shown_frame(agg->trace, own->frame);
        const int64_t self = times->by_stack.items[stack].self;
        nearest[stack] = nearest[own->parent];
        if (shown_frame(agg, own->frame).url.len) {
            if (!selection_hides_frame(chosen, own->frame))
                nearest[stack] = stack;
        } else if (self && nearest[stack] != NO_ID && own->kind == STACK_CODE &&
                   !stack_frame_is_event(chosen->stacks, frame) &&
                   !add_call(calls, p,
                             (call_time){frame, caller_past_wrappers(agg, nearest, stack), self})) {
            return false;
        }
    }
    return true;
}

static bool outweighs(const trace *t, const call_time *a, const call_time *b)
{
    if (a->self != b->self)
        return a->self > b->self;
    return frame_compare(dict_get(&t->frames, a->caller), dict_get(&t->frames, b->caller)) < 0;
}

id_map main_callers_of_builtins(aggregator *agg)
{
    pool *p = pool_create(agg->job, "call-tree nodes");
    call_times calls = {0};
    id_map callers = {0};
    const bool ok = p && add_up_calls(agg, p, &calls);
    for (size_t i = 0; ok && i < calls.all.count; i++) {
        const call_time *call = &calls.all.items[i];
        const uint32_t best = id_map_get(&callers, call->builtin);
        if (best == NO_ID ||
            outweighs(agg->trace, call,
                      &calls.all.items[pair_map_get(&calls.index, call->builtin, best)]))
            id_map_set(&callers, agg->pool, call->builtin, call->caller);
    }
    pool_destroy(p);
    return callers;
}
