/* The begins that wait for their ends, to be searched newest first among all or by name. */
#ifndef RESOLVE_OPEN_HALVES_H
#define RESOLVE_OPEN_HALVES_H

#include "base/vec.h"
#include "spool/record.h"

typedef enum { AMONG_ALL, AMONG_NAMESAKES, OPEN_LISTS } open_list;

/* Indexes into `halves`; 0 is none. */
typedef struct {
    uint32_t older, newer;
} open_links;

typedef struct {
    record begin;  /* with a padded copy of its blob */
    uint64_t name; /* a hash */
    open_links links[OPEN_LISTS];
} open_half;

/* Start from (open_halves){.pool = p}. */
typedef struct {
    pool *pool;
    VEC(open_half) halves; /* item 0 is not used */
    uint32_t *buckets;     /* the newest half of the names that share each */
    size_t bucket_count, count;
    uint32_t newest, first_free;
} open_halves;

/* These give NULL for none. A half stays where it is until the next push. */
open_half *open_halves_push(open_halves *o, const record *begin, uint64_t name);
open_half *open_halves_newest(const open_halves *o);
open_half *open_halves_newest_named(const open_halves *o, uint64_t name);
open_half *open_halves_older(const open_halves *o, const open_half *than, open_list among);

void open_halves_remove(open_halves *o, open_half *half);

#endif
