#include "command/sql/schema.h"

#include "analysis/registry.h"

/* clang-format off */
#define TEXT(name) {name, COLUMN_TEXT}
#define INTEGER(name) {name, COLUMN_INTEGER}

static const column threads[] = {
    PATH_COLUMN, TEXT("pid"), TEXT("tid"), TEXT("process"), TEXT("name"), INTEGER("main")};
static const column slices[] = {
    PATH_COLUMN, INTEGER("id"), INTEGER("parent_id"), INTEGER("depth"), TEXT("pid"), TEXT("tid"),
    [SLICES_NAME] = TEXT("name"), [SLICES_CAT] = TEXT("cat"), START_COLUMN, DUR_COLUMN,
    [SLICES_SELF] = {"self_us", COLUMN_TIME}, {"cpu_us", COLUMN_TIME}, [SLICES_ARGS] = TEXT("args")};
static const column spans[] = {
    PATH_COLUMN, TEXT("pid"), TEXT("name"), TEXT("cat"), START_COLUMN, DUR_COLUMN,
    [SPANS_ARGS] = TEXT("args")};
static const column samples[] = {
    PATH_COLUMN, TEXT("pid"), TEXT("tid"), START_COLUMN, DUR_COLUMN, INTEGER("stack_id")};
static const column stacks[] = {
    PATH_COLUMN, INTEGER("id"), INTEGER("parent_id"), INTEGER("depth"), TEXT("name"), TEXT("url"),
    INTEGER("line"), INTEGER("column")};
static const column counters[] = {
    PATH_COLUMN, TEXT("pid"), TEXT("tid"), TEXT("id"), TEXT("name"), TEXT("key"), START_COLUMN,
    {"value", COLUMN_REAL}};
static const column events[] = {
    PATH_COLUMN, TEXT("pid"), TEXT("tid"), TEXT("ph"), TEXT("name"), TEXT("cat"), TEXT("id"),
    START_COLUMN, DUR_COLUMN, TEXT("args")};
/* clang-format on */

static const sql_table own_tables[SQL_LISTS] = {
    [SQL_THREADS] = {"threads", COLUMNS(threads), &list_threads},
    [SQL_SLICES] = {"slices", COLUMNS(slices)},
    [SQL_SPANS] = {"spans", COLUMNS(spans)},
    [SQL_SAMPLES] = {"samples", COLUMNS(samples)},
    [SQL_STACKS] = {"stacks", COLUMNS(stacks)},
    [SQL_COUNTERS] = {"counters", COLUMNS(counters)},
    [SQL_EVENTS] = {"events", COLUMNS(events), &list_events},
};

static bool add_list(sql_schema *s, const analysis *a)
{
    pool *p = s->database->pool;
    column *columns = POOL_ARRAY(p, column, a->column_count + 1);
    const char *name = pool_printf(p, "list_%s", a->name);
    if (!columns || !name)
        return false;
    size_t count = 0;
    columns[count++] = (column)PATH_COLUMN;
    for (const column *c = a->columns; c < a->columns + a->column_count; c++)
        if (c->role != ROLE_PATH && c->role != ROLE_CALLER && c->role != ROLE_SPARKLINE)
            columns[count++] = *c;
    return VEC_PUSH(p, s->tables, (sql_table){name, columns, count, a});
}

bool schema_init(sql_schema *s, database *db)
{
    *s = (sql_schema){db};
    bool ok = true;
    for (size_t i = 0; ok && i < SQL_LISTS; i++)
        ok = VEC_PUSH(db->pool, s->tables, own_tables[i]);
    for (const analysis *const *a = named_analyses; ok && *a; a++)
        ok = strcmp((*a)->command, "list") != 0 || add_list(s, *a);
    return ok;
}

/* Times are always real, or dur_us / 1000 would round in some rows and not in others. */
static const char *type_name(const column *c)
{
    if (column_holds_text(c))
        return "TEXT";
    return c->type == COLUMN_TIME || c->type == COLUMN_MOMENT || c->type == COLUMN_REAL ? "REAL"
                                                                                        : "INTEGER";
}

bool sql_table_define(const sql_table *t, buffer *out)
{
    bool ok = buffer_printf(out, "CREATE TABLE %s (", t->name);
    for (size_t i = 0; ok && i < t->column_count; i++)
        ok = buffer_printf(out, "\"%s\" %s%s", t->columns[i].name, type_name(&t->columns[i]),
                           i + 1 < t->column_count ? ", " : ")");
    return ok;
}

bool schema_create_tables(sql_schema *s)
{
    buffer text = {.pool = s->database->pool};
    for (size_t i = 0; i < s->tables.count; i++, text.len = 0)
        if (!sql_table_define(&s->tables.items[i], &text) ||
            !database_execute(s->database, "%s", text.bytes))
            return false;
    return true;
}

static bool is_link(const column *c)
{
    return c->type == COLUMN_INTEGER &&
           (strcmp(c->name, "id") == 0 || str_ends(str_of(c->name), "_id"));
}

/* SQLite makes an index of its own for a plain join, but not for a correlated subquery. */
bool schema_create_indexes(sql_schema *s)
{
    for (const sql_table *t = s->tables.items; t < s->tables.items + SQL_LISTS; t++)
        for (size_t i = 0; i < t->column_count; i++)
            if (sql_table_uses(t, i) && is_link(&t->columns[i]) &&
                !database_execute(s->database, "CREATE INDEX %s_by_%s ON %s (%s, path)", t->name,
                                  t->columns[i].name, t->name, t->columns[i].name))
                return false;
    return true;
}
