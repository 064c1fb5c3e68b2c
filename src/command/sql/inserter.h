/* Adds rows to a table of the database. For speed, one statement takes many. */
#ifndef COMMAND_SQL_INSERTER_H
#define COMMAND_SQL_INSERTER_H

#include "command/sql/schema.h"

typedef struct inserter inserter;

/* It lives in `p`. A failure to insert fails the job of that pool too. NULL on failure. */
inserter *inserter_create(pool *p, database *db, sql_table *into, const char *path);

/* Takes a cell for each column after the path, and copies those that are used. */
void inserter_add(inserter *in, const cell *row);

/* Call it after the last row. */
bool inserter_flush(inserter *in);

#endif
