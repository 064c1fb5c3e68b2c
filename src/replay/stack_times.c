#include "replay/stack_times.h"

void stack_times_add(aggregator *agg, const seen_sample *samples, size_t count)
{
    stack_times *times = agg->state;
    if (!VEC_COVER(agg->pool, times->by_stack, stacks_so_far(agg) - 1))
        return;
    for (const seen_sample *s = samples; s < samples + count; s++) {
        if (!sample_counts(s))
            continue;
        stack_time *time = &times->by_stack.items[s->stack];
        time->self = sum_capped(time->self, sample_weight(s));
        time->samples += s->sample->count;
    }
}

typedef struct {
    int64_t total;
    uint32_t first_child, next_sibling;
} stack_links;

static stack_links *link_sampled_stacks(aggregator *agg)
{
    const stack_times *times = agg->state;
    stack_links *links = POOL_ARRAY(agg->pool, stack_links, times->by_stack.count + 1);
    for (size_t stack = times->by_stack.count; links && stack-- > 1;) {
        const stack_time own = times->by_stack.items[stack];
        if (own.samples == 0 && own.self == 0 && links[stack].first_child == 0)
            continue;
        stack_links *parent = &links[stack_in(agg, stack)->parent];
        links[stack].total = sum_capped(links[stack].total, own.self);
        links[stack].next_sibling = parent->first_child;
        parent->first_child = (uint32_t)stack;
        parent->total = sum_capped(parent->total, links[stack].total);
        if (stack_in(agg, stack)->kind != STACK_IDLE)
            agg->out->whole = sum_capped(agg->out->whole, own.self);
    }
    return links;
}

void stack_times_visit(aggregator *agg, const stack_visitor *visitor)
{
    const stack_times *times = agg->state;
    selection *chosen = agg->view->selection;
    stack_links *links = link_sampled_stacks(agg);
    size_t depth = 0;
    for (uint32_t at = links ? links[ROOT_STACK].first_child : ROOT_STACK; at != ROOT_STACK;) {
        if (!selection_hides_frame(chosen, stack_in(agg, at)->frame))
            visitor->enter(agg, stack_in(agg, at)->frame, depth++, times->by_stack.items[at],
                           links[at].total);
        uint32_t next = links[at].first_child;
        for (; !next && at != ROOT_STACK; at = stack_in(agg, at)->parent) {
            if (!selection_hides_frame(chosen, stack_in(agg, at)->frame)) {
                depth--;
                if (visitor->leave)
                    visitor->leave(agg, stack_in(agg, at)->frame);
            }
            next = links[at].next_sibling;
        }
        at = next;
    }
    pool_free(agg->pool, links);
}
