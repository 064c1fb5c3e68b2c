/* A private SQLite database whose memory counts against --mem.
 *
 * SQLite has one heap limit for the whole process, and this sets it. That is why the library, whose
 * host may use SQLite too, offers neither `sql` nor `export`. */
#ifndef COMMAND_SQL_DATABASE_H
#define COMMAND_SQL_DATABASE_H

#include <sqlite3.h>

#include "base/pool.h"

typedef struct {
    job *job;
    pool *pool;
    sqlite3 *connection;
    size_t heap_bytes; /* set aside for SQLite */
} database;

/* It is closed with `owner`, which must be destroyed before its job is released. SQLite gets little
 * memory at first, since reading a trace needs the rest. NULL on failure. */
database *database_open(pool *owner);

/* Gives SQLite half of the memory that is free now. */
bool database_take_memory(database *db);

/* True for a code that is no error. Any other fails the job. */
bool database_check(database *db, int code);

/* Takes the formats of sqlite3_mprintf(). */
bool database_execute(database *db, const char *format, ...);

/* Finalize it afterwards. NULL on failure. */
sqlite3_stmt *database_prepare(database *db, const char *text);

#endif
