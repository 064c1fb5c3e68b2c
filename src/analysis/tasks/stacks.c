#include "analysis/tasks/stacks.h"

#include "names/url.h"

/* NO_ID if the top of the stack is not JavaScript, or is hidden. */
static uint32_t function_of(const aggregator *agg, uint32_t stack)
{
    selection *chosen = agg->view->selection;
    const call_stack *top = stack_in(agg, stack);
    if (stack == ROOT_STACK || top->kind != STACK_CODE ||
        (chosen->filters_stacks && selection_hides_frame(chosen, top->frame)))
        return NO_ID;
    return trace_shown_frame(agg->trace, top->frame);
}

static bool has_url(const aggregator *agg, uint32_t frame)
{
    return frame != NO_ID && trace_frame(agg->trace, frame).url.len;
}

void task_stacks_add(task_stacks *t, const aggregator *agg, uint32_t stack, int64_t time)
{
    if (stack == NO_ID || !VEC_COVER(agg->pool, t->by_stack, stack))
        return;
    const size_t known = t->met.count;
    for (uint32_t at = stack; at != ROOT_STACK && !t->by_stack.items[at].is_met;
         at = stack_in(agg, at)->parent)
        t->by_stack.items[at].is_met = VEC_PUSH(agg->pool, t->met, at);
    for (size_t low = known, high = t->met.count; low + 1 < high; low++, high--) {
        const uint32_t deeper = t->met.items[low];
        t->met.items[low] = t->met.items[high - 1];
        t->met.items[high - 1] = deeper;
    }
    t->by_stack.items[stack].self = sum_capped(t->by_stack.items[stack].self, time);
}

static void fill_in(task_stacks *t, const aggregator *agg)
{
    task_stack *all = t->by_stack.items;
    for (size_t i = 0; i < t->met.count; i++) {
        const uint32_t stack = t->met.items[i], parent = stack_in(agg, stack)->parent;
        const uint32_t beneath = function_of(agg, parent);
        all[stack].total = all[stack].self;
        all[stack].depth = all[parent].depth + 1;
        all[stack].caller = has_url(agg, beneath)  ? beneath
                            : parent == ROOT_STACK ? NO_ID
                                                   : all[parent].caller;
    }
    for (size_t i = t->met.count; i-- > 0;) {
        const uint32_t stack = t->met.items[i], parent = stack_in(agg, stack)->parent;
        if (parent != ROOT_STACK)
            all[parent].total = sum_capped(all[parent].total, all[stack].total);
    }
}

static uint32_t named_function_of(const aggregator *agg, uint32_t stack)
{
    const uint32_t frame = function_of(agg, stack);
    return frame == NO_ID || str_is(trace_frame(agg->trace, frame).name, ANONYMOUS_NAME) ? NO_ID
                                                                                         : frame;
}

static void find_subtree(const task_stacks *t, const aggregator *agg, int64_t task_dur,
                         task_callers *found)
{
    int64_t largest = 0;
    for (size_t i = 0; i < t->met.count; i++) {
        const int64_t total = t->by_stack.items[t->met.items[i]].total;
        if (total > largest && named_function_of(agg, t->met.items[i]) != NO_ID)
            largest = total;
    }
    const int64_t least =
        largest >= task_dur / 2 ? task_dur / 2 : max64(largest - largest / 10, task_dur / 10);
    const task_stack *best = NULL;
    for (size_t i = 0; i < t->met.count; i++) {
        const task_stack *own = &t->by_stack.items[t->met.items[i]];
        const uint32_t frame = own->total < least ? NO_ID : named_function_of(agg, t->met.items[i]);
        /* Of two that are alike, the one that ran first stays. */
        if (frame == NO_ID || (best && (own->depth != best->depth ? own->depth < best->depth
                                                                  : own->total <= best->total)))
            continue;
        best = own;
        found->subtree = frame;
        found->subtree_time = own->total;
    }
}

static void find_outermost(const task_stacks *t, const aggregator *agg, task_callers *found)
{
    uint32_t heaviest = ROOT_STACK;
    for (size_t i = 0; i < t->met.count; i++) {
        const uint32_t stack = t->met.items[i];
        if (has_url(agg, function_of(agg, stack)) &&
            (heaviest == ROOT_STACK ||
             t->by_stack.items[stack].self > t->by_stack.items[heaviest].self))
            heaviest = stack;
    }
    for (uint32_t at = heaviest; at != ROOT_STACK; at = stack_in(agg, at)->parent) {
        const uint32_t frame = function_of(agg, at);
        if (!has_url(agg, frame))
            continue;
        found->outermost = frame;
        const str url = trace_frame(agg->trace, frame).url;
        found->outermost_own =
            str_starts(url, "node:") || url_inside_packages(url).len ? found->outermost_own : frame;
    }
}

static uint32_t main_caller(task_stacks *t, const aggregator *agg, uint32_t function)
{
    for (size_t i = 0; i < t->met.count; i++) {
        const task_stack *own = &t->by_stack.items[t->met.items[i]];
        if (own->self && function_of(agg, t->met.items[i]) == function)
            hottest_add(&t->callers, agg->pool, own->caller, own->self);
    }
    int64_t time;
    return hottest_take(&t->callers, agg->trace, &time);
}

task_callers task_stacks_take(task_stacks *t, const aggregator *agg, int64_t task_dur,
                              uint32_t function)
{
    task_callers found = {NO_ID, NO_ID, UNKNOWN, NO_ID, NO_ID};
    fill_in(t, agg);
    find_subtree(t, agg, task_dur, &found);
    find_outermost(t, agg, &found);
    if (function != NO_ID && !has_url(agg, function))
        found.caller = main_caller(t, agg, function);
    for (; t->met.count; t->met.count--)
        t->by_stack.items[VEC_LAST(t->met)] = (task_stack){0};
    return found;
}
