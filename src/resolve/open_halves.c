#include "resolve/open_halves.h"

enum { FIRST_BUCKETS = 64 };

static open_half *half_at(const open_halves *o, uint32_t index)
{
    return index ? &o->halves.items[index] : NULL;
}

static uint32_t *bucket_of(const open_halves *o, uint64_t name)
{
    return &o->buckets[name & (o->bucket_count - 1)];
}

static uint32_t *head_of(open_halves *o, open_list list, const open_half *half)
{
    return list == AMONG_ALL ? &o->newest : bucket_of(o, half->name);
}

static void link_as_newest(open_halves *o, open_list list, uint32_t index)
{
    open_half *half = &o->halves.items[index];
    uint32_t *head = head_of(o, list, half);
    half->links[list] = (open_links){.older = *head};
    o->halves.items[*head].links[list].newer = index;
    *head = index;
}

static bool grow_buckets(open_halves *o)
{
    const size_t count = max_size(FIRST_BUCKETS, 2 * o->bucket_count);
    uint32_t *buckets = POOL_ARRAY(o->pool, uint32_t, count);
    if (!buckets)
        return false;
    pool_free(o->pool, o->buckets);
    o->buckets = buckets;
    o->bucket_count = count;
    uint32_t at = o->newest;
    while (at && o->halves.items[at].links[AMONG_ALL].older)
        at = o->halves.items[at].links[AMONG_ALL].older;
    for (; at; at = o->halves.items[at].links[AMONG_ALL].newer)
        link_as_newest(o, AMONG_NAMESAKES, at);
    return true;
}

static const char *padded_copy(pool *p, str bytes)
{
    char *copy = POOL_ARRAY(p, char, bytes.len + PADDING);
    return copy ? memcpy(copy, bytes.ptr, bytes.len) : NULL;
}

open_half *open_halves_push(open_halves *o, const record *begin, uint64_t name)
{
    const uint32_t index = o->first_free ? o->first_free : (uint32_t)max_size(o->halves.count, 1);
    if (!VEC_COVER(o->pool, o->halves, index) || (o->count == o->bucket_count && !grow_buckets(o)))
        return NULL;
    const char *blob = begin->blob_len ? padded_copy(o->pool, record_blob(begin)) : empty_padded;
    if (!blob)
        return NULL;
    open_half *half = &o->halves.items[index];
    o->first_free = half->links[AMONG_ALL].older;
    *half = (open_half){.begin = *begin, .name = name};
    half->begin.blob = blob;
    for (open_list list = AMONG_ALL; list < OPEN_LISTS; list++)
        link_as_newest(o, list, index);
    o->count++;
    return half;
}

open_half *open_halves_newest(const open_halves *o)
{
    return half_at(o, o->newest);
}

static open_half *first_named(const open_halves *o, uint32_t index, uint64_t name)
{
    while (index && o->halves.items[index].name != name)
        index = o->halves.items[index].links[AMONG_NAMESAKES].older;
    return half_at(o, index);
}

open_half *open_halves_newest_named(const open_halves *o, uint64_t name)
{
    return o->count ? first_named(o, *bucket_of(o, name), name) : NULL;
}

open_half *open_halves_older(const open_halves *o, const open_half *than, open_list among)
{
    const uint32_t older = than->links[among].older;
    return among == AMONG_ALL ? half_at(o, older) : first_named(o, older, than->name);
}

void open_halves_remove(open_halves *o, open_half *half)
{
    for (open_list list = AMONG_ALL; list < OPEN_LISTS; list++) {
        const open_links links = half->links[list];
        o->halves.items[links.older].links[list].newer = links.newer;
        if (links.newer)
            o->halves.items[links.newer].links[list].older = links.older;
        else
            *head_of(o, list, half) = links.older;
    }
    half->links[AMONG_ALL].older = o->first_free;
    o->first_free = (uint32_t)(half - o->halves.items);
    o->count--;
    if (half->begin.blob_len)
        pool_free(o->pool, (char *)half->begin.blob);
}
