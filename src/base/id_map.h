/* A growable array from one dense id to another. All zero is empty. */
#ifndef BASE_ID_MAP_H
#define BASE_ID_MAP_H

#include "base/dict.h"

/* An item is 1 more than its id, so that the zeros of new room read as NO_ID. */
typedef VEC(uint32_t) id_map;

/* NO_ID if nothing was set. */
ALWAYS_INLINE uint32_t id_map_get(const id_map *map, size_t key)
{
    return LIKELY(key < map->count) ? map->items[key] - 1 : NO_ID;
}

/* Returns `id`, or NO_ID if memory ran out. */
ALWAYS_INLINE uint32_t id_map_set(id_map *map, pool *p, size_t key, uint32_t id)
{
    if (!VEC_COVER(p, *map, key))
        return NO_ID;
    map->items[key] = id + 1;
    return id;
}

#endif
