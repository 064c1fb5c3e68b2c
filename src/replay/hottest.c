#include "replay/hottest.h"

void hottest_add(hottest *h, pool *p, uint32_t frame, int64_t time)
{
    if (frame == NO_ID || !VEC_COVER(p, h->by_frame, frame) ||
        (h->by_frame.items[frame] == 0 && !VEC_PUSH(p, h->met, frame)))
        return;
    h->by_frame.items[frame] = sum_capped(max64(h->by_frame.items[frame], 1), time);
}

uint32_t sample_function(const trace *t, const seen_sample *s)
{
    if (s->stack == NO_ID || s->stack == ROOT_STACK || t->stacks.items[s->stack].kind != STACK_CODE)
        return NO_ID;
    return trace_shown_frame(t, t->stacks.items[s->stack].frame);
}

static bool sorts_before(const trace *t, uint32_t a, uint32_t b)
{
    const dict_key x = dict_get(&t->frames, a), y = dict_get(&t->frames, b);
    const int order = str_equal(x.a, y.a) ? str_compare(x.b, y.b) : str_compare(x.a, y.a);
    return order ? order < 0 : x.tag < y.tag;
}

uint32_t hottest_take(hottest *h, const trace *t, int64_t *time)
{
    uint32_t best = NO_ID;
    *time = UNKNOWN;
    for (; h->met.count; h->met.count--) {
        const uint32_t frame = VEC_LAST(h->met);
        const int64_t own = h->by_frame.items[frame] - 1;
        if (own > *time || (own == *time && sorts_before(t, frame, best))) {
            best = frame;
            *time = own;
        }
        h->by_frame.items[frame] = 0;
    }
    return best;
}
