/* Interning: gives each distinct key a small dense id, and keeps one copy of its text. */
#ifndef BASE_DICT_H
#define BASE_DICT_H

#include "base/vec.h"

#define NO_ID UINT32_MAX

/* The longest name, category, URL or id. */
#define NAME_MAX_BYTES MIB

/* Two texts and a number; use the parts you need. */
typedef struct {
    str a, b;
    uint64_t tag;
} dict_key;

typedef struct {
    const char *text; /* a, NUL, b, NUL; padded, and it never moves */
    uint32_t a_len, b_len;
    uint64_t tag;
} dict_entry;

/* Start from (dict){.pool = p}. One thread at a time; see dict_cache.h for several. */
typedef struct {
    pool *pool;
    VEC(dict_entry) entries;
    uint64_t *slots; /* hash in the high half, id + 1 in the low */
    size_t slot_count;
    char *arena;
    size_t arena_left, arena_size;
    size_t bytes; /* about how much memory the keys take */
} dict;

uint64_t hash_key(uint64_t seed, dict_key key);

/* Ids count from 0 in order of first addition. NO_ID means that the job has failed. */
uint32_t dict_add(dict *d, dict_key key);

/* NO_ID if the key was never added. */
uint32_t dict_find(const dict *d, dict_key key);

static inline size_t dict_count(const dict *d)
{
    return d->entries.count;
}

/* Both texts end in NUL and live as long as the pool. */
static inline dict_key dict_get(const dict *d, uint32_t id)
{
    const dict_entry *e = &d->entries.items[id];
    return (dict_key){{e->text, e->a_len}, {e->text + e->a_len + 1, e->b_len}, e->tag};
}

static inline uint32_t dict_add_str(dict *d, str text)
{
    return dict_add(d, (dict_key){.a = text});
}

static inline str dict_str(const dict *d, uint32_t id)
{
    return dict_get(d, id).a;
}

#endif
