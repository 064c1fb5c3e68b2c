/* Keeps a sum over files from showing a row to which some summary could not add its part. */
#ifndef COMBINE_PARTIAL_SUMS_H
#define COMBINE_PARTIAL_SUMS_H

#include "combine/sum.h"

/* All zero is empty. A row's sum is whole only if every table that dropped rows kept that one. */
typedef struct {
    pool *pool;
    uint64_t tables;       /* that dropped rows */
    dropped_rows dropped;  /* as the last of them says */
    cell *most_lacking;    /* by column: the most that a sum can lack */
    dict keys;             /* of the first of them */
    VEC(uint64_t) holders; /* by key: how many of them kept it */
    buffer key;
} partial_sums;

/* Call it for each table that the combiner gets. */
bool partial_sums_note(partial_sums *p, const combiner *c, table *rows);

/* Does what combiner_finish() does, or fails as ranking_bounds_settle() does. */
bool partial_sums_finish(partial_sums *p, combiner *c, bool callers);

#endif
