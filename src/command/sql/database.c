#include "command/sql/database.h"

#include "command/sql/temp_files.h"

/* A sort holds as much as the cache does, and gets no faster with more than this. */
enum { LARGEST_CACHE = 4 * MIB, SMALLEST_HEAP = 2 * MIB };

/* Of SQLite's machine, between two looks at whether the work is still wanted. */
enum { STEPS_UNWATCHED = 100000 };

bool database_check(database *db, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return true;
    if (code == SQLITE_NOMEM)
        return job_fail(db->job, FAIL_MEMORY,
                        "SQLite needs more memory than --mem leaves it; raise --mem");
    return job_fail(db->job, FAIL_USAGE, "SQL: %s", sqlite3_errmsg(db->connection));
}

bool database_execute(database *db, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    const int code = text ? sqlite3_exec(db->connection, text, NULL, NULL, NULL) : SQLITE_NOMEM;
    sqlite3_free(text);
    return database_check(db, code);
}

sqlite3_stmt *database_prepare(database *db, const char *text)
{
    sqlite3_stmt *prepared = NULL;
    database_check(db, sqlite3_prepare_v2(db->connection, text, -1, &prepared, NULL));
    return prepared;
}

static bool grow_heap(database *db, size_t bytes)
{
    if (!pool_charge(db->pool, bytes))
        return false;
    db->heap_bytes += bytes;
    /* The rest is for what malloc wastes. */
    const size_t limit = db->heap_bytes / 8 * 7;
    sqlite3_hard_heap_limit64((sqlite3_int64)limit);
    sqlite3_soft_heap_limit64((sqlite3_int64)limit / 4 * 3);
    return database_execute(db, "PRAGMA cache_size = -%d",
                            (int)(min_size(limit / 8, LARGEST_CACHE) / KIB));
}

bool database_take_memory(database *db)
{
    const resources *shared = db->job->resources;
    return grow_heap(
        db, (shared->memory_limit - min_size(shared->memory_used, shared->memory_limit)) / 2);
}

static int is_unwanted(void *j)
{
    return !job_is_wanted(j);
}

static void close_database(void *opened)
{
    sqlite3_close(((database *)opened)->connection);
    sqlite3_hard_heap_limit64(0);
    sqlite3_soft_heap_limit64(0);
}

database *database_open(pool *owner)
{
    job *j = pool_job(owner);
    /* Only one thread at a time is in SQLite, and each allocation would take a lock. */
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    database *db = POOL_NEW(owner, database);
    const char *files = db ? temp_files_register(owner) : NULL;
    if (!files)
        return NULL;
    *db = (database){j, owner};
    const int code =
        sqlite3_open_v2("tables", &db->connection,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, files);
    if (!pool_defer(owner, close_database, db) || !database_check(db, code))
        return NULL;
    sqlite3_limit(db->connection, SQLITE_LIMIT_ATTACHED, 0);
    if (j->resources->is_unwanted)
        sqlite3_progress_handler(db->connection, STEPS_UNWATCHED, is_unwanted, j);
    sqlite3_db_config(db->connection, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
    /* Otherwise a misspelt "column" is a string, which is greater than any number. */
    sqlite3_db_config(db->connection, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    const bool ok = database_execute(db, "PRAGMA journal_mode = OFF; PRAGMA temp_store = FILE; "
                                         "PRAGMA secure_delete = OFF; PRAGMA threads = 0") &&
                    grow_heap(db, max_size(j->resources->memory_limit / 8, SMALLEST_HEAP));
    return ok ? db : NULL;
}
