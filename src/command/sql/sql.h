/* What other code needs of SQLite. */
#ifndef COMMAND_SQL_SQL_H
#define COMMAND_SQL_SQL_H

#include "query/query.h"

const char *sql_version(void);

/* Gives the result the rows of the statement. */
bool sql_run(query *q, const char *statement);

/* Those rows again, for JSON, where a column may mix numbers and texts. NULL on failure. */
table *sql_rows_for_json(const result *r);

/* The two steps of `export -f sqlite`. */
bool sql_export_run(query *q);
bool sql_export_write(query *q, output *out);

#endif
