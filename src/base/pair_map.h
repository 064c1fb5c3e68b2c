/* A hash table from two ids to a third. All zero is empty. */
#ifndef BASE_PAIR_MAP_H
#define BASE_PAIR_MAP_H

#include "base/dict.h"

typedef struct {
    uint32_t a, b;
    uint32_t value; /* 1 more than the id, so that 0 is an empty slot */
} pair_slot;

typedef struct {
    pair_slot *slots;
    size_t count, slot_count;
    uint64_t multiplier; /* odd, and from the seed, so that no input can make keys collide */
} pair_map;

ALWAYS_INLINE pair_slot *pair_map_slot(const pair_map *map, uint32_t a, uint32_t b)
{
    const uint64_t mixed = ((uint64_t)a << 32 | b) * map->multiplier;
    for (size_t at = (mixed ^ mixed >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32;; at++) {
        pair_slot *slot = &map->slots[at & (map->slot_count - 1)];
        if (slot->value == 0 || (slot->a == a && slot->b == b))
            return slot;
    }
}

/* NO_ID if nothing was set. */
ALWAYS_INLINE uint32_t pair_map_get(const pair_map *map, uint32_t a, uint32_t b)
{
    return map->count ? pair_map_slot(map, a, b)->value - 1 : NO_ID;
}

/* Returns `id`, or NO_ID if memory ran out. */
uint32_t pair_map_set(pair_map *map, pool *p, uint32_t a, uint32_t b, uint32_t id);

#endif
