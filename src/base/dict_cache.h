/* One thread's view of a dict that several fill. A hit takes no lock; a miss takes the dict's.
 *
 * Ids then depend on timing, so nothing that is printed may depend on their order. */
#ifndef BASE_DICT_CACHE_H
#define BASE_DICT_CACHE_H

#include "base/dict.h"

typedef struct {
    dict_entry key;
    uint32_t id;
    uint32_t note; /* the caller's; NO_ID until it is set */
} dict_cached;

typedef struct {
    dict *shared;
    pthread_mutex_t *lock;
    dict_cached *pairs; /* two to a set, the newer first */
    unsigned shift;
    size_t shared_bytes; /* the size of the dict when this thread last added to it */
} dict_cache;

bool dict_cache_init(dict_cache *cache, pool *p, dict *shared, pthread_mutex_t *lock,
                     unsigned set_bits);

dict_cached *dict_cache_miss(dict_cache *cache, dict_cached *set, const dict_key *key);

ALWAYS_INLINE uint64_t padded_head(str text)
{
    return load64(text.ptr) & low_bytes(min_size(text.len, 8));
}

ALWAYS_INLINE bool padded_equal(const char *held, str text)
{
    if (text.len <= 8)
        return ((load64(held) ^ load64(text.ptr)) & low_bytes(text.len)) == 0;
    uint64_t difference = load64(held + text.len - 8) ^ load64(text.ptr + text.len - 8);
    for (size_t at = 0; at + 8 < text.len; at += 8)
        difference |= load64(held + at) ^ load64(text.ptr + at);
    return difference == 0;
}

ALWAYS_INLINE bool dict_cached_is(const dict_cached *c, const dict_key *key)
{
    return c->key.a_len == key->a.len && c->key.b_len == key->b.len && c->key.tag == key->tag &&
           c->key.text && padded_equal(c->key.text, key->a) &&
           padded_equal(c->key.text + key->a.len + 1, key->b);
}

/* The two places where the key could be. Both of its texts must be padded. */
ALWAYS_INLINE dict_cached *dict_cache_set(const dict_cache *cache, const dict_key *key)
{
    /* A weak hash is enough here: a collision costs only a look-up in the dict. */
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    const uint64_t tail = key->a.len > 8 ? load64(str_end(key->a) - 8) : 0;
    const uint64_t mixed = (padded_head(key->a) + key->tag) * odd + (tail >> 7) + key->a.len +
                           (padded_head(key->b) >> 3 ^ padded_head(key->b)) + (key->b.len << 8);
    return cache->pairs + 2 * ((mixed ^ mixed >> 32) * odd >> cache->shift);
}

/* The result lasts until the next call; NULL means failure. */
ALWAYS_INLINE dict_cached *dict_cache_add(dict_cache *cache, const dict_key *key)
{
    dict_cached *set = dict_cache_set(cache, key);
    if (LIKELY(dict_cached_is(set, key)))
        return set;
    return dict_cache_miss(cache, set, key);
}

#endif
