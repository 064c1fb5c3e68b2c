#include "base/dict.h"

#define XXH_INLINE_ALL /* so that there is no library to link */
#include <xxhash.h>

enum { FIRST_ARENA = 512, LARGEST_ARENA = 256 << 10 };

/* Ids and slot positions must fit in 32 bits. */
#define MOST_ENTRIES ((size_t)1 << 30)

/* Each part seeds the next. The second text inverts its seed, so that it cannot pass for the first.
 */
uint64_t hash_key(uint64_t seed, dict_key key)
{
    uint64_t hash = XXH3_64bits_withSeed(&key.tag, sizeof key.tag, seed);
    if (key.a.len)
        hash = XXH3_64bits_withSeed(key.a.ptr, key.a.len, hash);
    return key.b.len ? XXH3_64bits_withSeed(key.b.ptr, key.b.len, ~hash) : hash;
}

static uint32_t hash_in(const dict *d, dict_key key)
{
    return (uint32_t)hash_key(pool_job(d->pool)->resources->hash_seed, key);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint64_t *probe(const dict *d, dict_key key, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        uint64_t *slot = &d->slots[at & (d->slot_count - 1)];
        if (*slot == 0)
            return slot;
        if (*slot >> 32 != hash)
            continue;
        const dict_key held = dict_get(d, (uint32_t)*slot - 1);
        if (held.tag == key.tag && str_equal(held.a, key.a) && str_equal(held.b, key.b))
            return slot;
    }
}

static bool grow_slots(dict *d)
{
    const size_t count = d->slot_count ? 2 * d->slot_count : 16;
    uint64_t *slots = pool_table(d->pool, count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < d->slot_count; i++) {
        if (d->slots[i] == 0)
            continue;
        size_t at = d->slots[i] >> 32;
        while (slots[at & (count - 1)])
            at++;
        slots[at & (count - 1)] = d->slots[i];
    }
    pool_free(d->pool, d->slots);
    d->slots = slots;
    d->slot_count = count;
    return true;
}

static const char *keep_text(dict *d, dict_key key)
{
    const size_t size = key.a.len + key.b.len + 2;
    if (size == 2)
        return empty_padded;
    if (size > d->arena_left) {
        d->arena_size = d->arena_size ? min_size(2 * d->arena_size, LARGEST_ARENA) : FIRST_ARENA;
        d->arena_left = 0;
        d->arena = pool_alloc(d->pool, max_size(size, d->arena_size) + PADDING);
        if (!d->arena)
            return NULL;
        d->arena_left = max_size(size, d->arena_size);
    }
    char *text = d->arena;
    if (key.a.len)
        memcpy(text, key.a.ptr, key.a.len);
    if (key.b.len)
        memcpy(text + key.a.len + 1, key.b.ptr, key.b.len);
    /* Other threads read whole words of a kept text, so no two texts may share a word. */
    const size_t used = min_size(size + 7, d->arena_left);
    d->arena += used;
    d->arena_left -= used;
    return text;
}

uint32_t dict_add(dict *d, dict_key key)
{
    if (!d->pool || (4 * dict_count(d) >= 3 * d->slot_count && !grow_slots(d)))
        return NO_ID;
    const uint32_t hash = hash_in(d, key);
    uint64_t *slot = probe(d, key, hash);
    if (*slot)
        return (uint32_t)*slot - 1;
    if (dict_count(d) == MOST_ENTRIES) {
        job_fail(pool_job(d->pool), FAIL_LIMIT, "more than %zu distinct names", MOST_ENTRIES);
        return NO_ID;
    }
    const dict_entry entry = {keep_text(d, key), (uint32_t)key.a.len, (uint32_t)key.b.len, key.tag};
    if (!entry.text || !VEC_PUSH(d->pool, d->entries, entry))
        return NO_ID;
    d->bytes += key.a.len + key.b.len + 2 * (sizeof entry + sizeof *slot);
    *slot = (uint64_t)hash << 32 | dict_count(d);
    return (uint32_t)dict_count(d) - 1;
}

uint32_t dict_find(const dict *d, dict_key key)
{
    return d->slot_count ? (uint32_t)*probe(d, key, hash_in(d, key)) - 1 : NO_ID;
}
