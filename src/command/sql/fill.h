/* Fills the tables that are used from the inputs. */
#ifndef COMMAND_SQL_FILL_H
#define COMMAND_SQL_FILL_H

#include "command/sql/schema.h"
#include "query/query.h"

/* Creates the tables, reads all inputs into them, and makes the indexes. */
bool fill_tables(query *q, sql_schema *s);

#endif
