/* A virtual table for a statement that goes through one table once. Its rows wait in a spool, and
 * for GROUP BY each group has a lane, so that SQLite neither stores nor sorts them. */
#ifndef COMMAND_SQL_SCANNED_TABLE_H
#define COMMAND_SQL_SCANNED_TABLE_H

#include "command/sql/schema.h"

/* Creates it in the database, and sets t->scanned. */
bool scanned_table_create(const sql_schema *s, sql_table *t);

/* Takes the rows of the file that the pool's job reads. */
row_sink *scanned_table_sink(pool *p, sql_table *t);

/* Drops the rows after the first `kept`. */
bool scanned_table_take_back(sql_table *t, int64_t kept);

#endif
