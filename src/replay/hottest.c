#include "replay/hottest.h"

void hottest_add(hottest *h, pool *p, uint32_t frame, int64_t time)
{
    if (frame == NO_ID || !VEC_COVER(p, h->by_frame, frame) ||
        (h->by_frame.items[frame] == 0 && !VEC_PUSH(p, h->met, frame)))
        return;
    h->by_frame.items[frame] = sum_capped(max64(h->by_frame.items[frame], 1), time);
}

uint32_t sample_function(const view *v, const seen_sample *s)
{
    if (s->stack == NO_ID || s->stack == ROOT_STACK)
        return NO_ID;
    const call_stack *top = stack_at(v->selection->stacks, s->stack);
    return top->kind == STACK_CODE ? trace_shown_frame(v->trace, top->frame) : NO_ID;
}

static bool sorts_before(const dict *keys, uint32_t a, uint32_t b)
{
    return frame_compare(dict_get(keys, a), dict_get(keys, b)) < 0;
}

uint32_t hottest_take_among(hottest *h, const dict *keys, int64_t *time)
{
    uint32_t best = NO_ID;
    *time = UNKNOWN;
    for (; h->met.count; h->met.count--) {
        const uint32_t frame = VEC_LAST(h->met);
        const int64_t own = h->by_frame.items[frame] - 1;
        if (own > *time || (own == *time && sorts_before(keys, frame, best))) {
            best = frame;
            *time = own;
        }
        h->by_frame.items[frame] = 0;
    }
    return best;
}
