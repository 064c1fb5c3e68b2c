/* A tree of distinct call paths, with the self time of each. */
#ifndef TABLE_PATH_TREE_H
#define TABLE_PATH_TREE_H

#include "base/dict.h"
#include "table/table.h"

/* depth name url line column self_us total_us samples; and with native stacks, kind */
enum { TREE_COLUMN_COUNT = 8, NATIVE_TREE_COLUMN_COUNT };
extern const column tree_columns[NATIVE_TREE_COLUMN_COUNT];

#define TREE_COLUMNS .columns = tree_columns, .column_count = TREE_COLUMN_COUNT

typedef struct {
    uint32_t parent, frame;
    int64_t self, total;
    uint64_t samples;
} path_node;

/* A node's index is above its parent's; the outermost have NO_ID as their parent. */
typedef struct {
    pool *pool;
    dict frames; /* name, URL, position */
    VEC(path_node) nodes;
    uint32_t *slots; /* a hash table of 1 + an index, by parent and frame */
    size_t slot_count;
    bool has_samples;
} path_tree;

void path_tree_init(path_tree *t, pool *p);

/* Finds or makes the node. NO_ID on failure. */
uint32_t path_tree_child(path_tree *t, uint32_t parent, uint32_t frame);

/* Adds the rows of a table with tree_columns, of which it reads all but total_us. */
bool path_tree_add_rows(path_tree *t, table *rows);

/* Write rows in preorder, heaviest first. The second turns the tree over: it starts from the
 * functions that the time was spent in, and goes down to their callers. */
bool path_tree_write(path_tree *t, table *out);
bool path_tree_write_callers(path_tree *t, table *out);

#endif
