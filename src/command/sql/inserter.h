/* Adds rows to a table of the database. For speed, one statement takes many. */
#ifndef COMMAND_SQL_INSERTER_H
#define COMMAND_SQL_INSERTER_H

#include "command/sql/schema.h"

/* The sink takes the rows of the table's analysis. It lives in `p`, whose job has the path, and
 * fails if an insert does. NULL on failure. */
row_sink *inserter_create(pool *p, database *db, sql_table *into);

/* Call it after the last row. */
bool inserter_flush(row_sink *rows);

#endif
