/* A heap that gives its earliest item first. All zero is empty. */
#ifndef BASE_TIME_HEAP_H
#define BASE_TIME_HEAP_H

#include "base/vec.h"

typedef struct {
    int64_t time;
    uint32_t id;
} timed_id;

/* The earliest is items[0]. */
typedef VEC(timed_id) time_heap;

bool time_heap_push(pool *p, time_heap *heap, timed_id added);

/* The heap must not be empty. */
timed_id time_heap_pop(time_heap *heap);

static inline bool time_heap_is_due(const time_heap *heap, int64_t now)
{
    return heap->count && heap->items[0].time <= now;
}

#endif
