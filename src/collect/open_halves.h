/* The begins that wait for their ends, to be searched newest first among all or by name. */
#ifndef COLLECT_OPEN_HALVES_H
#define COLLECT_OPEN_HALVES_H

#include "trace/trace.h"

typedef enum { AMONG_ALL, AMONG_NAMESAKES, OPEN_LISTS } open_list;

/* Indexes into `halves`; 0 is none. */
typedef struct {
    uint32_t older, newer;
} open_links;

typedef struct {
    record begin; /* with a padded copy of its blob */
    text_ref label;
    uint64_t name;        /* a hash; 0 stands for that of the label */
    uint64_t span_offset; /* see format/whole_slices.h */
    open_links links[OPEN_LISTS];
    bool is_task;
    bool is_among_namesakes; /* most are ended before any search by name needs that */
} open_half;

/* Start from (open_halves){t, p}. */
typedef struct {
    const trace *trace;
    pool *pool;
    VEC(open_half) halves; /* item 0 is no half, and the oldest is `newer` than it */
    uint32_t *buckets;     /* the newest half of the names that share each */
    size_t bucket_count, count;
    uint32_t newest, first_free;
} open_halves;

/* A half stays where it is until the next push. */
open_half *open_halves_push(open_halves *o, const record *begin, uint64_t name);

/* For open_halves_ended_by(). The label's text lies in the record's blob. */
ALWAYS_INLINE open_half *open_halves_push_labelled(open_halves *o, const record *begin,
                                                   text_ref label)
{
    open_half *half = open_halves_push(o, begin, 0);
    if (!half)
        return NULL;
    half->label.id = label.id;
    half->label.text.len = label.text.len;
    half->label.text.ptr = half->begin.blob + (label.text.len ? label.text.ptr - begin->blob : 0);
    return half;
}

/* These give NULL for none. */

static inline open_half *open_half_at(const open_halves *o, uint32_t index)
{
    return index ? &o->halves.items[index] : NULL;
}

static inline open_half *open_halves_newest(const open_halves *o)
{
    return open_half_at(o, o->newest);
}

static inline open_half *open_halves_older(const open_halves *o, const open_half *than)
{
    return open_half_at(o, than->links[AMONG_ALL].older);
}

open_half *open_halves_oldest(const open_halves *o);
open_half *open_halves_newest_named(open_halves *o, uint64_t name);

open_half *open_halves_search(open_halves *o, text_ref end);

/* The rule of a thread, and of any other track: an end closes the newest begin that has whatever it
 * has of a name and categories. */
ALWAYS_INLINE open_half *open_halves_ended_by(open_halves *o, text_ref end)
{
    return LIKELY(end.id == NAMELESS) ? open_halves_newest(o) : open_halves_search(o, end);
}

void open_halves_remove(open_halves *o, open_half *half);

#endif
