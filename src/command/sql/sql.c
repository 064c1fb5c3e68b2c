#include "command/sql/sql.h"

#include "base/system.h"
#include "command/sql/answer.h"
#include "command/sql/fill.h"
#include "command/sql/functions.h"
#include "command/sql/statement.h"
#include "command/sql/temp_files.h"

enum { COPIED_AT_ONCE = 32 * KIB, DISCARDED_AT_ONCE = 8 * MIB };

const char *sql_version(void)
{
    return sqlite3_libversion();
}

static bool answer(query *q, sql_schema *s, const char *text)
{
    sqlite3_stmt *statement = statement_prepare(s, text);
    const sql_answer *found =
        statement ? answer_collect(s->database, statement, (size_t)max64(q->options.rows, 0))
                  : NULL;
    sqlite3_finalize(statement);
    q->result.for_layouts = found;
    return found != NULL;
}

bool sql_run(query *q, const char *statement)
{
    pool *p = pool_create(&q->job, "SQLite's tables and sorts");
    database *db = p ? database_open(p) : NULL;
    sql_schema s;
    const bool ok = db && functions_register(db) && schema_init(&s, db) &&
                    statement_examine(&s, statement) && fill_tables(q, &s) &&
                    answer(q, &s, statement);
    pool_destroy(p);
    return ok && (q->result.rows = answer_table(q->result.for_layouts, COLUMN_TEXT));
}

table *sql_rows_for_json(const result *r)
{
    return answer_mixes_types(r->for_layouts) ? answer_table(r->for_layouts, COLUMN_JSON) : r->rows;
}

bool sql_export_run(query *q)
{
    if (q->is_in_library)
        return job_fail(&q->job, FAIL_USAGE,
                        "only the command line writes sqlite, since SQLite has one memory limit "
                        "for a whole process");
    if (!q->options.output && system_terminal(STANDARD_OUTPUT).is_terminal)
        return job_fail(&q->job, FAIL_USAGE, "sqlite is a binary format; name a file with -o");
    pool *p = pool_create(&q->job, "SQLite's tables and sorts");
    database *db = p ? database_open(p) : NULL;
    sql_schema s;
    bool ok = db && schema_init(&s, db);
    for (size_t i = 0; ok && i < s.tables.count; i++) {
        s.tables.items[i].is_used = true;
        s.tables.items[i].may_stay_empty = strcmp(s.tables.items[i].name, "list_path") == 0;
        s.tables.items[i].shares_stacks = strcmp(s.tables.items[i].name, "list_stacks") == 0;
        s.tables.items[i].used_columns = UINT64_MAX;
    }
    ok = ok && fill_tables(q, &s) &&
         (q->result.for_layouts = temp_files_keep_database(db->connection));
    pool_destroy(p);
    return ok;
}

bool sql_export_write(query *q, output *out)
{
    store *file = (store *)q->result.for_layouts;
    for (uint64_t at = 0; at < store_size(file) && output_flow(out); at += COPIED_AT_ONCE) {
        const size_t amount = min_size(store_size(file) - at, COPIED_AT_ONCE);
        char *room = buffer_room(&out->text, amount);
        if (!room || !store_read(file, at, room, amount))
            return false;
        out->text.len += amount;
        /* The disk need not hold the database twice. */
        if ((at + amount) % DISCARDED_AT_ONCE == 0)
            store_discard(file, at + amount - DISCARDED_AT_ONCE, DISCARDED_AT_ONCE);
    }
    return true;
}
