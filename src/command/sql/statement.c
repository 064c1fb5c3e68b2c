#include "command/sql/statement.h"

#include "base/nearest.h"

/* What is allowed */

static int authorize(void *state, int action, const char *first, const char *second,
                     const char *schema_name, const char *trigger)
{
    (void)state, (void)schema_name, (void)trigger;
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
        return SQLITE_OK;
    case SQLITE_FUNCTION:
        return strcmp(second, "load_extension") == 0 || strcmp(second, "fts3_tokenizer") == 0
                   ? SQLITE_DENY
                   : SQLITE_OK;
    case SQLITE_PRAGMA:
        return sqlite3_stricmp(first, "table_info") == 0 ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_UPDATE:
        /* SQLite asks for this, and writes nothing, when it sets up a table such as json_each. */
        return strcmp(first, "sqlite_master") == 0 ? SQLITE_OK : SQLITE_DENY;
    default:
        return SQLITE_DENY;
    }
}

static bool refuse_to_write(const sql_schema *s)
{
    return job_fail(s->database->job, FAIL_USAGE,
                    "sql runs only a statement that reads, such as SELECT; for a database to "
                    "change, use: hotspan export -f sqlite");
}

/* Mistakes */

static bool mentions(const char *text, const char *name)
{
    for (const int len = (int)strlen(name); *text; text++)
        if (sqlite3_strnicmp(text, name, len) == 0)
            return true;
    return false;
}

static void offer_columns(const sql_schema *s, const char *text, nearest *names)
{
    for (const sql_table *t = s->tables.items; t < s->tables.items + s->tables.count; t++)
        for (size_t i = 0; i < t->column_count && mentions(text, t->name); i++)
            nearest_offer(names, str_of(sql_column(t, i)->name));
}

static void offer_functions(sqlite3 *connection, nearest *names)
{
    sqlite3_stmt *all = NULL;
    sqlite3_set_authorizer(connection, NULL, NULL);
    sqlite3_prepare_v2(connection, "PRAGMA function_list", -1, &all, NULL);
    while (all && sqlite3_step(all) == SQLITE_ROW && sqlite3_column_text(all, 0))
        nearest_offer(names, str_of((const char *)sqlite3_column_text(all, 0)));
    sqlite3_finalize(all);
}

/* The name that ends a message, without its table. */
static str name_in(str message)
{
    const char *colon = str_find(message, ": ");
    const str name = colon ? str_between(colon + strlen(": "), str_end(message)) : message;
    const char *dot = str_find_last(name, ".");
    return dot ? str_between(dot + 1, str_end(name)) : name;
}

static bool explain_mistake(const sql_schema *s, const char *text)
{
    database *db = s->database;
    const char *copy = pool_copy(db->pool, str_of(sqlite3_errmsg(db->connection)));
    if (!copy)
        return false;
    const str message = str_of(copy);
    if (str_ends(message, "may not be modified"))
        return refuse_to_write(s);
    nearest names = {.wanted = name_in(message)};
    if (str_starts(message, "no such column"))
        offer_columns(s, text, &names);
    else if (str_starts(message, "no such function"))
        offer_functions(db->connection, &names);
    for (size_t i = 0; str_starts(message, "no such table") && i < s->tables.count; i++)
        nearest_offer(&names, str_of(s->tables.items[i].name));
    return job_fail(db->job, FAIL_USAGE, "SQL: %s%s (see: hotspan sql --help)", copy,
                    nearest_phrase(&names));
}

/* Spaces, comments and semicolons give no statement and no error. */
static bool has_statement(sqlite3 *connection, const char *text)
{
    sqlite3_stmt *found = NULL;
    const bool any = sqlite3_prepare_v2(connection, text, -1, &found, NULL) != SQLITE_OK || found;
    sqlite3_finalize(found);
    return any;
}

sqlite3_stmt *statement_prepare(sql_schema *s, const char *text)
{
    database *db = s->database;
    sqlite3_stmt *prepared = NULL;
    const char *rest;
    sqlite3_set_authorizer(db->connection, authorize, NULL);
    const int code = sqlite3_prepare_v2(db->connection, text, -1, &prepared, &rest);
    if (code == SQLITE_ERROR)
        explain_mistake(s, text);
    else if (code == SQLITE_AUTH || (prepared && !sqlite3_stmt_readonly(prepared)))
        refuse_to_write(s);
    else if (code != SQLITE_OK)
        database_check(db, code);
    else if (!prepared)
        job_fail(db->job, FAIL_USAGE, "the SQL statement is empty (see: hotspan sql --help)");
    else if (has_statement(db->connection, rest))
        job_fail(db->job, FAIL_USAGE, "sql runs one statement, but another follows: %s",
                 str_trim(str_of(rest)).ptr);
    if (!job_failed(db->job))
        return prepared;
    sqlite3_finalize(prepared);
    return NULL;
}

/* What it reads
 *
 * An authorizer is not told of the columns in USING or a NATURAL JOIN, but a virtual table is. So
 * the statement is first prepared, and never run, with such a probe in place of each table. */

typedef struct {
    sqlite3_vtab base;
    sql_schema *schema;
    sql_table *table;
} probe;

static int connect_probe(sqlite3 *connection, void *state, int count, const char *const *words,
                         sqlite3_vtab **out, char **error)
{
    (void)count, (void)words, (void)error;
    probe *own = state;
    *out = &own->base;
    return sql_table_declare(own->table, connection, own->schema->database->pool);
}

/* A condition on values from elsewhere asks for rows again and again, which takes an index. */
static bool has_only_constants(sqlite3_index_info *use)
{
    sqlite3_value *value;
    for (int i = 0; i < use->nConstraint; i++) {
        const unsigned op = use->aConstraint[i].op;
        if (op != SQLITE_INDEX_CONSTRAINT_ISNULL && op != SQLITE_INDEX_CONSTRAINT_ISNOTNULL &&
            sqlite3_vtab_rhs_value(use, i, &value) != SQLITE_OK)
            return false;
    }
    return true;
}

static void note_grouping(sql_schema *s, const sql_table *t, sqlite3_index_info *use)
{
    enum { IS_GROUP_BY = 1 };
    bool is_of_texts =
        sqlite3_vtab_distinct(use) == IS_GROUP_BY && use->nOrderBy <= MOST_SQL_COLUMNS;
    for (int i = 0; is_of_texts && i < use->nOrderBy; i++) {
        s->group_by[i] = (size_t)use->aOrderBy[i].iColumn;
        is_of_texts =
            s->group_by[i] < t->column_count && column_holds_text(sql_column(t, s->group_by[i]));
    }
    s->group_by_count = is_of_texts ? (size_t)use->nOrderBy : 0;
}

static int note_use(sqlite3_vtab *asked, sqlite3_index_info *use)
{
    sql_schema *s = ((probe *)asked)->schema;
    sql_table *t = ((probe *)asked)->table;
    t->is_used = true;
    t->used_columns |= use->colUsed;
    const bool is_only_scan =
        s->scan_count++ == 0 && !t->is_list && !t->analysis->is_metrics && has_only_constants(use);
    s->only_scanned = is_only_scan ? t : NULL;
    note_grouping(s, t, use);
    return SQLITE_OK;
}

static int disconnect_probe(sqlite3_vtab *made)
{
    (void)made;
    return SQLITE_OK;
}

bool statement_examine(sql_schema *s, const char *text)
{
    static const sqlite3_module module = {
        .xConnect = connect_probe, .xBestIndex = note_use, .xDisconnect = disconnect_probe};
    database *db = s->database;
    probe *probes = POOL_ARRAY(db->pool, probe, s->tables.count);
    for (size_t i = 0; probes && i < s->tables.count; i++) {
        probes[i] = (probe){.schema = s, .table = &s->tables.items[i]};
        database_check(db, sqlite3_create_module(db->connection, s->tables.items[i].name, &module,
                                                 &probes[i]));
    }
    s->paths = args_paths_of(text);
    if (!job_failed(db->job))
        sqlite3_finalize(statement_prepare(s, text));
    sqlite3_set_authorizer(db->connection, NULL, NULL);
    for (size_t i = 0; i < s->tables.count; i++)
        sqlite3_create_module(db->connection, s->tables.items[i].name, NULL, NULL);
    return !job_failed(db->job);
}
