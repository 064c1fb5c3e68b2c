#include "base/time_heap.h"

bool time_heap_push(pool *p, time_heap *heap, timed_id added)
{
    if (!VEC_PUSH(p, *heap, added))
        return false;
    size_t at = heap->count - 1;
    for (; at > 0 && added.time < heap->items[(at - 1) / 2].time; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = added;
    return true;
}

timed_id time_heap_pop(time_heap *heap)
{
    timed_id *items = heap->items;
    const timed_id first = items[0], last = items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && items[child + 1].time < items[child].time;
        if (last.time <= items[child].time)
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}
