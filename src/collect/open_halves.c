#include "collect/open_halves.h"

enum { FIRST_BUCKETS = 64 };

/* How many begins an end tries before it counts as an orphan. The first of its name is the right
 * one unless categories differ, so only a hostile file comes near this. */
enum { MOST_TRIES = 256 };

static uint32_t *bucket_of(const open_halves *o, uint64_t name)
{
    return &o->buckets[name & (o->bucket_count - 1)];
}

ALWAYS_INLINE uint32_t *head_of(open_halves *o, open_list list, const open_half *half)
{
    return list == AMONG_ALL ? &o->newest : bucket_of(o, half->name);
}

ALWAYS_INLINE void link_as_newest(open_halves *o, open_list list, uint32_t index)
{
    open_half *half = &o->halves.items[index];
    uint32_t *head = head_of(o, list, half);
    half->links[list] = (open_links){.older = *head};
    o->halves.items[*head].links[list].newer = index;
    *head = index;
}

ALWAYS_INLINE void unlink_half(open_halves *o, open_list list, const open_half *half)
{
    const open_links links = half->links[list];
    o->halves.items[links.older].links[list].newer = links.newer;
    if (links.newer)
        o->halves.items[links.newer].links[list].older = links.older;
    else
        *head_of(o, list, half) = links.older;
}

static const char *padded_copy(pool *p, str bytes)
{
    char *copy = POOL_ARRAY(p, char, bytes.len + PADDING);
    return copy ? memcpy(copy, bytes.ptr, bytes.len) : NULL;
}

open_half *open_halves_push(open_halves *o, const record *begin, uint64_t name)
{
    const uint32_t index = o->first_free ? o->first_free : (uint32_t)max_size(o->halves.count, 1);
    const char *blob = begin->blob_len ? padded_copy(o->pool, record_blob(begin)) : empty_padded;
    if (!blob || !VEC_COVER(o->pool, o->halves, index))
        return NULL;
    open_half *half = &o->halves.items[index];
    o->first_free = half->links[AMONG_ALL].older;
    half->begin = *begin;
    half->begin.blob = blob;
    half->label = interned(NAMELESS);
    half->name = name;
    half->is_among_namesakes = false;
    link_as_newest(o, AMONG_ALL, index);
    o->count++;
    return half;
}

open_half *open_halves_oldest(const open_halves *o)
{
    return open_half_at(o, o->count ? o->halves.items[0].links[AMONG_ALL].newer : 0);
}

/* Those that are not among their namesakes yet are the newest. */
static bool link_namesakes(open_halves *o)
{
    const bool grows = o->count > o->bucket_count;
    if (grows) {
        pool_free(o->pool, o->buckets);
        for (o->bucket_count = FIRST_BUCKETS; o->bucket_count < o->count;)
            o->bucket_count *= 2;
        o->buckets = POOL_ARRAY(o->pool, uint32_t, o->bucket_count);
    }
    open_half *halves = o->halves.items;
    uint32_t first = 0;
    for (uint32_t at = o->newest; at && (grows || !halves[at].is_among_namesakes);
         at = halves[at].links[AMONG_ALL].older)
        first = at;
    for (uint32_t at = first; at; at = halves[at].links[AMONG_ALL].newer) {
        if (!halves[at].name)
            halves[at].name = trace_hash(o->trace, trace_label_name(o->trace, halves[at].label));
        halves[at].is_among_namesakes = o->buckets != NULL;
        if (o->buckets)
            link_as_newest(o, AMONG_NAMESAKES, at);
    }
    return o->buckets != NULL;
}

static open_half *first_named(const open_halves *o, uint32_t index, uint64_t name)
{
    while (index && o->halves.items[index].name != name)
        index = o->halves.items[index].links[AMONG_NAMESAKES].older;
    return open_half_at(o, index);
}

open_half *open_halves_newest_named(open_halves *o, uint64_t name)
{
    open_half *newest = open_halves_newest(o);
    if (!newest || newest->name == name)
        return newest;
    return link_namesakes(o) ? first_named(o, *bucket_of(o, name), name) : NULL;
}

static bool same_or_absent(str a, str b)
{
    return a.len == 0 || b.len == 0 || str_equal(a, b);
}

static bool is_ended_by(const trace *t, text_ref begin, text_ref end)
{
    return (begin.id == end.id && begin.text.len == 0) ||
           (same_or_absent(trace_label_name(t, begin), trace_label_name(t, end)) &&
            same_or_absent(trace_label_category(t, begin.id), trace_label_category(t, end.id)));
}

open_half *open_halves_search(open_halves *o, text_ref end)
{
    open_half *open = open_halves_newest(o);
    if (!open || is_ended_by(o->trace, open->label, end))
        return open;
    const str name = trace_label_name(o->trace, end);
    if (name.len)
        open = link_namesakes(o) ? open_halves_newest_named(o, trace_hash(o->trace, name)) : NULL;
    for (int tries = 0; open && tries < MOST_TRIES; tries++) {
        if (is_ended_by(o->trace, open->label, end))
            return open;
        open = name.len ? first_named(o, open->links[AMONG_NAMESAKES].older, open->name)
                        : open_halves_older(o, open);
    }
    return NULL;
}

void open_halves_remove(open_halves *o, open_half *half)
{
    unlink_half(o, AMONG_ALL, half);
    if (half->is_among_namesakes)
        unlink_half(o, AMONG_NAMESAKES, half);
    half->links[AMONG_ALL].older = o->first_free;
    o->first_free = (uint32_t)(half - o->halves.items);
    o->count--;
    if (half->begin.blob_len)
        pool_free(o->pool, (char *)half->begin.blob);
}
