/* The user's statement: whether it may run, what it reads, and what is wrong with it. */
#ifndef COMMAND_SQL_STATEMENT_H
#define COMMAND_SQL_STATEMENT_H

#include "command/sql/schema.h"

/* Marks the tables and columns that it reads. Call it before the tables are created, so that a
 * mistake is told before any trace is read. */
bool statement_examine(sql_schema *s, const char *text);

/* From here on, the database only answers questions. Finalize the result; NULL on failure. */
sqlite3_stmt *statement_prepare(sql_schema *s, const char *text);

#endif
