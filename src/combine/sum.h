/* Adds up the tables that one analysis made for each of several files.
 *
 * Rows with one key meet in a hash table. When that is full, it is written to a spool, sorted by
 * key, and starts afresh; the runs are merged at the end. So any number of keys takes bounded
 * memory. */
#ifndef COMBINE_SUM_H
#define COMBINE_SUM_H

#include "replay/analysis.h"
#include "table/path_tree.h"

/* Adds `row` to `sums`, as each column's `merge` says. A null adds nothing. Medians, means and
 * percentiles become null, since those of the parts do not give them. */
void merge_row(const table *t, cell *sums, const cell *row);

typedef struct {
    pool *pool;
    dict keys, texts;
    VEC(cell) cells; /* a row for each key */
    size_t bytes;
} held_sums;

typedef struct {
    pool *pool;
    combine_mode mode;
    table *out;
    uint64_t tables_added;

    held_sums held;
    spool spilled;
    buffer key;
    path_tree tree;
} combiner;

bool combiner_init(combiner *c, combine_mode mode, table *out);
bool combiner_add(combiner *c, table *rows);

/* For a median or percentiles: rows of the same key columns, perhaps a count, and then one length.
 * The median of several rows is null unless there are as many lengths as their column `count` says.
 */
bool combiner_add_lengths(combiner *c, table *lengths);

/* Fills `out`, and frees the rest. `callers` turns a tree over. */
bool combiner_finish(combiner *c, bool callers);

#endif
