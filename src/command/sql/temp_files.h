/* A file system for SQLite in which every file is a store: in memory while it is small, and then in
 * the temporary folder without a name. So SQL can reach no real file, and none is left behind. */
#ifndef COMMAND_SQL_TEMP_FILES_H
#define COMMAND_SQL_TEMP_FILES_H

#include <sqlite3.h>

#include "spool/store.h"

/* The name to open a database with. It lasts as long as the pool, whose job a full disk fails. NULL
 * on failure. */
const char *temp_files_register(pool *p);

/* The file of the database, as of its last commit. It then outlives the connection, and lasts as
 * long as the job. NULL on failure. */
const store *temp_files_keep_database(sqlite3 *connection);

#endif
