/* A stable merge sort that costs one comparison for each item that is already in place. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/pool.h"

/* Defines `static void name(type *items, size_t count, type *scratch, const void *context)`.
 * `before(a, b, context)` takes two pointers; `scratch` has room for `count` items. */
#define DEFINE_SORT(name, type, before)                                                            \
    typedef type name##_item;                                                                      \
    static void name##_merge(name##_item *left, name##_item *middle, const name##_item *end,       \
                             name##_item *scratch, const void *context)                            \
    {                                                                                              \
        if (!before(middle, middle - 1, context))                                                  \
            return;                                                                                \
        name##_item *const start = left;                                                           \
        for (left = middle - 1; left > start && before(middle, left - 1, context);)                \
            left--;                                                                                \
        const name##_item *from = scratch, *from_end = scratch + (middle - left);                  \
        memcpy(scratch, left, (size_t)(middle - left) * sizeof(name##_item));                      \
        while (from < from_end && middle < end)                                                    \
            *left++ = before(middle, from, context) ? *middle++ : *from++;                         \
        memcpy(left, from, (size_t)(from_end - from) * sizeof(name##_item));                       \
    }                                                                                              \
    static void name(name##_item *items, size_t count, name##_item *scratch, const void *context)  \
    {                                                                                              \
        enum { RUN = 16 };                                                                         \
        size_t ordered = 1;                                                                        \
        while (ordered < count && !before(&items[ordered], &items[ordered - 1], context))          \
            ordered++;                                                                             \
        if (ordered >= count)                                                                      \
            return;                                                                                \
        for (size_t i = ordered; i < count; i++) {                                                 \
            if (!before(&items[i], &items[i - 1], context))                                        \
                continue;                                                                          \
            const name##_item moving = items[i];                                                   \
            size_t to = i;                                                                         \
            for (; to % RUN && before(&moving, &items[to - 1], context); to--)                     \
                items[to] = items[to - 1];                                                         \
            items[to] = moving;                                                                    \
        }                                                                                          \
        for (size_t width = RUN; width < count; width *= 2)                                        \
            for (size_t at = 0; at + width < count; at += 2 * width)                               \
                name##_merge(items + at, items + at + width,                                       \
                             items + min_size(at + 2 * width, count), scratch, context);           \
    }

typedef int id_order(uint32_t a, uint32_t b, const void *context);

/* Sorts ids by a comparison function, for where speed matters less. */
bool sort_ids(pool *p, uint32_t *ids, size_t count, id_order *order, const void *context);

/* The ids 0 to count - 1 in that order, or NULL. */
uint32_t *sorted_ids(pool *p, size_t count, id_order *order, const void *context);

#endif
