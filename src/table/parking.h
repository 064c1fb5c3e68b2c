/* Keeps many tables in one store until they are wanted again. A table of its own has a pool and a
 * spool, which is too much for each of a hundred thousand files. */
#ifndef TABLE_PARKING_H
#define TABLE_PARKING_H

#include "table/table.h"

typedef struct {
    pool *pool;
    store bytes;
    VEC(table) shapes; /* one for each set of columns, with nothing but those */
    buffer encoded;
} parking;

/* Where some tables lie. */
typedef struct {
    uint64_t start, end;
} parking_place;

void parking_init(parking *lot, pool *p);

/* Copies the tables, of which any may be NULL. */
bool parking_add(parking *lot, table *const *tables, size_t count, parking_place *place);

/* Gives the tables of one place back in order. Its memory lives in `pool`. */
typedef struct {
    const parking *lot;
    pool *pool;
    parking_place unread;
    buffer window;
    size_t used; /* of the window */

    /* The current table. */
    const table *shape; /* NULL if it was */
    uint64_t rows_left;
    int64_t whole;
    dropped_rows dropped;
    VEC(cell) row;
} parking_reader;

parking_reader parking_open(const parking *lot, pool *p, parking_place place);

/* Goes on to the next table. All rows of the one before must have been read. */
bool parking_next_table(parking_reader *r);

/* The row lasts until the next call. NULL after the last, and on failure. */
const cell *parking_next_row(parking_reader *r);

/* All tables of a place as they were, in `p`. NULL on failure. */
table **parking_restore(const parking *lot, pool *p, parking_place place, size_t count);

#endif
