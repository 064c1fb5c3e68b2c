/* Decides which rows of `top` from different runs are the same thing, and brings their amounts
 * together. It works by sorting on a spool, so any number of rows takes bounded memory.
 *
 * A row of a run is one that its side has seen before if it has the same key, or else the same
 * stable place. The rows of the two sides are then paired by key, and the rest by each match key in
 * turn, after the ends of their paths if they have those. A match key counts only where it leaves
 * exactly one row to choose on either hand. */
#ifndef COMBINE_MATCH_ROWS_H
#define COMBINE_MATCH_ROWS_H

#include "table/table.h"

typedef enum { SIDE_BASE, SIDE_NEW, SIDES } side;

/* The two amounts of a row that are compared. */
typedef enum { AMOUNT_SELF, AMOUNT_TOTAL, AMOUNT_KINDS } amount_kind;

typedef struct minified_scripts minified_scripts;

typedef struct {
    pool *pool;
    table *keys; /* has the key columns of the rows, and no rows itself */
    bool names_are_urls;
    bool names_hold_paths;      /* see combine/path_ends.h; set it before the first run */
    minified_scripts *minified; /* whose short names pair only in the same place; or NULL */
    spool records;
    uint64_t distinct_rows; /* of both sides; each goes by its number */

    cell *key;      /* room for one row of `keys` */
    buffer scratch; /* the blob of the record that is being made */
    buffer held[2]; /* the blobs of records that must outlast a step of their cursor */
    spool_cursor cursor;
    const record *next;
} row_matcher;

/* `like` has the columns of the rows. Everything lives in `p`. */
bool matcher_init(row_matcher *m, pool *p, const table *like, bool names_are_urls);

/* Takes the rows of one run, whose amounts are in those columns. Rows with one key add up. */
bool matcher_add_run(row_matcher *m, side to, size_t run, table *rows,
                     const int columns[AMOUNT_KINDS]);

/* Call it once, after the last run. */
bool matcher_pair_sides(row_matcher *m);

/* Then goes to the first matched row, as often as wanted. Their order means nothing. */
bool matcher_rewind(row_matcher *m);

/* The key cells of the next matched row, as the new side has them if it does; NULL at the end. They
 * last until the next call. Read all its amounts before that. */
const cell *matcher_next_row(row_matcher *m);

typedef struct {
    side side;
    size_t run;
    int64_t amounts[AMOUNT_KINDS];
} run_amounts;

/* Gives the row's amounts in one more of the runs that have it, or returns false. */
bool matcher_next_amounts(row_matcher *m, run_amounts *out);

#endif
