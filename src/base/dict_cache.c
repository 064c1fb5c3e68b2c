#include "base/dict_cache.h"

bool dict_cache_init(dict_cache *cache, pool *p, dict *shared, pthread_mutex_t *lock,
                     unsigned set_bits)
{
    *cache = (dict_cache){shared, lock, POOL_ARRAY(p, dict_cached, (size_t)2 << set_bits),
                          64 - set_bits};
    return cache->pairs != NULL;
}

dict_cached *dict_cache_miss(dict_cache *cache, dict_cached *set, const dict_key *key)
{
    if (dict_cached_is(&set[1], key))
        return &set[1];
    if (key->a.len > NAME_MAX_BYTES || key->b.len > NAME_MAX_BYTES) {
        job_fail(pool_job(cache->shared->pool), FAIL_LIMIT,
                 "a name is longer than the limit of 1 MiB");
        return NULL;
    }
    pthread_mutex_lock(cache->lock);
    const uint32_t id = dict_add(cache->shared, *key);
    if (id != NO_ID) {
        set[1] = set[0];
        set[0] = (dict_cached){cache->shared->entries.items[id], id, NO_ID};
    }
    cache->shared_bytes = cache->shared->bytes;
    pthread_mutex_unlock(cache->lock);
    return id == NO_ID ? NULL : set;
}
