/* The rows that a statement gives. In SQL each value has a type, and in a table each column has, so
 * all rows are held until it is known what each column holds. */
#ifndef COMMAND_SQL_ANSWER_H
#define COMMAND_SQL_ANSWER_H

#include "command/sql/database.h"
#include "table/table.h"

typedef struct sql_answer sql_answer;

/* Runs the statement, and keeps its first `limit` rows, or with 0 all. The answer outlives the
 * database. NULL on failure. */
sql_answer *answer_collect(database *db, sqlite3_stmt *statement, size_t limit);

bool answer_mixes_types(const sql_answer *a);

/* `mixed` is the type for a column of both numbers and texts: COLUMN_JSON, which keeps them apart,
 * or COLUMN_TEXT. NULL on failure. */
table *answer_table(const sql_answer *a, column_type mixed);

#endif
