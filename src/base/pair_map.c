#include "base/pair_map.h"

static bool grow(pair_map *map, pool *p)
{
    pair_map larger = {.count = map->count,
                       .slot_count = max_size(64, 2 * map->slot_count),
                       .multiplier =
                           hash_key(pool_job(p)->resources->hash_seed, (dict_key){.tag = 0}) | 1};
    if (!(larger.slots = pool_table(p, larger.slot_count, sizeof(pair_slot))))
        return false;
    for (size_t i = 0; i < map->slot_count; i++)
        if (map->slots[i].value)
            *pair_map_slot(&larger, map->slots[i].a, map->slots[i].b) = map->slots[i];
    pool_free(p, map->slots);
    *map = larger;
    return true;
}

uint32_t pair_map_set(pair_map *map, pool *p, uint32_t a, uint32_t b, uint32_t id)
{
    if (id == NO_ID || (4 * map->count >= 3 * map->slot_count && !grow(map, p)))
        return NO_ID;
    pair_slot *slot = pair_map_slot(map, a, b);
    map->count += slot->value == 0;
    *slot = (pair_slot){a, b, id + 1};
    return id;
}
