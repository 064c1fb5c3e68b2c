#include "command/sql/schema.h"

#include "analysis/records/records.h"
#include "analysis/registry.h"
#include "command/sql/scanned_table.h"

/* A table for each `list` kind follows these. */
static const struct {
    const char *name;
    const analysis *analysis;
    const char *columns; /* those after the path, where it has not simply all the analysis's */
} own_tables[] = {
    {"threads", &thread_rows, "pid tid process name main"},
    {"slices", &slice_rows},
    {"spans", &span_rows},
    {"samples", &sample_rows},
    {"stacks", &stack_rows},
    {"counters", &counter_rows},
    {"events", &list_events, "pid tid ph name cat id start_us dur_us args"},
    {"stat", &stat_row},
};

const column *sql_column(const sql_table *t, size_t index)
{
    static const column path = PATH_COLUMN;
    return index ? &t->analysis->columns[t->places[index]] : &path;
}

/* Adds the column of that name, or for an empty name all that hold data. */
static void add_columns(sql_table *t, str name)
{
    for (size_t i = 0; i < t->analysis->column_count; i++) {
        const column *c = &t->analysis->columns[i];
        if (name.len ? str_is(name, c->name) : c->role != ROLE_PATH && !column_is_only_for_text(c))
            t->places[t->column_count++] = (uint8_t)i;
    }
}

static bool add_table(sql_schema *s, sql_table t, str column_names)
{
    t.column_count = 1;
    do
        add_columns(&t, str_split(&column_names, ' '));
    while (column_names.len);
    return t.name && VEC_PUSH(s->database->pool, s->tables, t);
}

bool schema_init(sql_schema *s, database *db)
{
    *s = (sql_schema){db};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(own_tables); i++)
        ok = add_table(s, (sql_table){own_tables[i].name, own_tables[i].analysis},
                       str_of(own_tables[i].columns ? own_tables[i].columns : ""));
    for (const analysis *const *a = named_analyses; ok && *a; a++)
        ok = strcmp((*a)->command, "list") != 0 ||
             add_table(s, (sql_table){pool_printf(db->pool, "list_%s", (*a)->name), *a, true},
                       STR(""));
    return ok;
}

static const char *type_name(const sql_table *t, const column *c)
{
    if (t->shares_stacks && c->type == COLUMN_STACK)
        return "INTEGER";
    return column_holds_text(c) ? "TEXT" : sql_column_is_real(c) ? "REAL" : "INTEGER";
}

static bool define_table(const sql_table *t, buffer *out)
{
    bool ok = buffer_printf(out, "CREATE TABLE %s%s (", t->name, sql_table_suffix(t));
    for (size_t i = 0; ok && i < t->column_count; i++)
        ok = buffer_printf(out, "\"%s\" %s%s", sql_column(t, i)->name,
                           type_name(t, sql_column(t, i)), i + 1 < t->column_count ? ", " : ")");
    return ok;
}

int sql_table_declare(const sql_table *t, sqlite3 *connection, pool *p)
{
    buffer text = {.pool = p};
    return define_table(t, &text) ? sqlite3_declare_vtab(connection, text.bytes) : SQLITE_NOMEM;
}

uint64_t sql_unread_columns(const sql_table *t)
{
    uint64_t unread = UINT64_MAX;
    for (size_t i = 1; i < t->column_count; i++)
        unread &= ~((uint64_t)sql_table_uses(t, i) << t->places[i]);
    return unread;
}

static bool create_view(database *db, const sql_table *t)
{
    buffer columns = {.pool = db->pool};
    for (size_t i = 0; i < t->column_count; i++)
        buffer_printf(&columns, "%s%s\"%s\"", i ? ", " : "",
                      sql_column(t, i)->type == COLUMN_STACK ? "names AS " : "",
                      sql_column(t, i)->name);
    return database_execute(
        db,
        "CREATE TABLE stack_texts (id INTEGER PRIMARY KEY, names TEXT);"
        "CREATE VIEW %s AS SELECT %s FROM %s_rows LEFT JOIN stack_texts ON id = stack",
        t->name, buffer_str(&columns).ptr, t->name);
}

bool schema_create_tables(sql_schema *s)
{
    buffer text = {.pool = s->database->pool};
    bool ok = true;
    for (sql_table *t = s->tables.items; ok && t < s->tables.items + s->tables.count; t++) {
        text.len = 0;
        ok = t == s->only_scanned
                 ? scanned_table_create(s, t)
                 : define_table(t, &text) && database_execute(s->database, "%s", text.bytes);
        ok = ok && (!t->shares_stacks || create_view(s->database, t));
    }
    return ok;
}

bool sql_column_is_link(const column *c)
{
    return c->type == COLUMN_INTEGER &&
           (strcmp(c->name, "id") == 0 || str_ends(str_of(c->name), "_id"));
}

/* SQLite makes an index of its own for a plain join, but not for a correlated subquery. */
bool schema_create_indexes(sql_schema *s)
{
    for (const sql_table *t = s->tables.items; t < s->tables.items + COUNT_OF(own_tables); t++)
        for (size_t i = 0; i < t->column_count; i++)
            if (!t->scanned && sql_table_uses(t, i) && sql_column_is_link(sql_column(t, i)) &&
                !database_execute(s->database, "CREATE INDEX %s_by_%s ON %s (%s, path)", t->name,
                                  sql_column(t, i)->name, t->name, sql_column(t, i)->name))
                return false;
    return true;
}
