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

/* By stack: 2 more than the nearest stack at or above it that has a URL, where NO_ID gives 1. Few
 * are asked for, so they are 0 until then. */
typedef uint32_t known_callers;

static uint32_t nearest_with_url(aggregator *agg, known_callers *known, uint32_t from)
{
    uint32_t stack = from;
    for (; stack != ROOT_STACK && !known[stack]; stack = stack_in(agg, stack)->parent) {
        const uint32_t frame = stack_in(agg, stack)->frame;
        if (shown_frame(agg, frame).url.len && !selection_hides_frame(agg->view->selection, frame))
            break;
    }
    const uint32_t found = stack == ROOT_STACK ? NO_ID : known[stack] ? known[stack] - 2 : stack;
    for (; from != stack; from = stack_in(agg, from)->parent)
        known[from] = found + 2;
    return found;
}

/* Apps wrap a built-in under its own name, as in window.setTimeout, and that names no cause. */
static uint32_t caller_past_wrappers(aggregator *agg, known_callers *known, uint32_t stack,
                                     uint32_t caller)
{
    const str builtin = shown_frame(agg, stack_in(agg, stack)->frame).name;
    const uint32_t above = nearest_with_url(agg, known, stack_in(agg, caller)->parent);
    const str name = shown_frame(agg, stack_in(agg, caller)->frame).name;
    const char *dot = str_find_last(name, ".");
    if (above != NO_ID && str_equal(dot ? str_between(dot + 1, str_end(name)) : name, builtin))
        caller = above;
    return trace_shown_frame(agg->trace, stack_in(agg, caller)->frame);
}

static bool add_up_calls(aggregator *agg, pool *p, call_times *calls)
{
    const stack_times *times = agg->state;
    known_callers *known = POOL_ARRAY(p, known_callers, times->by_stack.count + 1);
    for (uint32_t stack = ROOT_STACK + 1; known && stack < times->by_stack.count; stack++) {
        const int64_t self = times->by_stack.items[stack].self;
        if (!self)
            continue;
        const call_stack *own = stack_in(agg, stack);
        const uint32_t frame = trace_shown_frame(agg->trace, own->frame);
        if (own->kind != STACK_CODE || shown_frame(agg, own->frame).url.len ||
            stack_frame_is_event(agg->view->selection->stacks, frame))
            continue;
        const uint32_t caller = nearest_with_url(agg, known, own->parent);
        if (caller != NO_ID &&
            !add_call(calls, p,
                      (call_time){frame, caller_past_wrappers(agg, known, stack, caller), self}))
            return false;
    }
    return known != NULL;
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
