#include "command/sql/inserter.h"

#include "json/string.h"

enum { BATCH_ROWS = 32, BATCH_BYTES = 64 * KIB };

#define PLACE_OF_PATH SIZE_MAX

/* A text is a place among the batch's texts, which move as they grow. */
typedef struct {
    int64_t number_or_start; /* UNKNOWN for null */
    size_t len;
} held_cell;

typedef struct {
    row_sink sink;
    pool *pool;
    database *database;
    sql_table *table;
    cell path;
    const column *kept[MOST_SQL_COLUMNS];        /* the used columns */
    size_t places[MOST_SQL_COLUMNS], kept_count; /* where a row has them, or PLACE_OF_PATH */
    sqlite3_stmt *for_one, *for_batch;           /* each NULL until it is needed */

    held_cell *cells;
    size_t row_count;
    buffer texts;

    /* If the table shares its stacks: the latest of those, by two hashes of their names */
    sqlite3_stmt *for_stack;
    dict stacks;
    int64_t first_stack_id;
} inserter;

static void finalize(void *created)
{
    const inserter *in = created;
    sqlite3_finalize(in->for_one);
    sqlite3_finalize(in->for_batch);
    sqlite3_finalize(in->for_stack);
    pool_destroy(in->stacks.pool);
}

static sqlite3_stmt *prepare(inserter *in, size_t rows)
{
    buffer text = {.pool = in->pool};
    /* OR FAIL spares SQLite the journal that could undo half a statement. */
    bool ok = buffer_printf(&text, "INSERT OR FAIL INTO %s%s VALUES ", in->table->name,
                            sql_table_suffix(in->table));
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < in->table->column_count; i++)
            ok &= buffer_printf(&text, "%c%s", i ? ',' : '(',
                                sql_table_uses(in->table, i) ? "?" : "NULL");
        ok &= buffer_add_str(&text, row + 1 < rows ? STR("),") : STR(")"));
    }
    return ok ? database_prepare(in->database, text.bytes) : NULL;
}

static int bind(const inserter *in, sqlite3_stmt *to, int place, const column *c, held_cell value)
{
    const int64_t number = value.number_or_start;
    if (number == UNKNOWN)
        return sqlite3_bind_null(to, place);
    if (c->type == COLUMN_STACK && in->table->shares_stacks)
        return sqlite3_bind_int64(to, place, number);
    if (column_holds_text(c))
        return sqlite3_bind_text(to, place, buffer_str(&in->texts).ptr + number, (int)value.len,
                                 SQLITE_STATIC);
    return sql_column_is_real(c)
               ? sqlite3_bind_double(to, place, number_for_programs(c, cell_number(number)))
               : sqlite3_bind_int64(to, place, number);
}

static bool insert(inserter *in, sqlite3_stmt **statement, size_t first, size_t rows)
{
    if (!*statement && !(*statement = prepare(in, rows)))
        return false;
    const held_cell *next = in->cells + first * in->kept_count;
    int code = SQLITE_OK, place = 0;
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < in->kept_count && code == SQLITE_OK; i++)
            code = bind(in, *statement, ++place, in->kept[i], *next++);
    const bool ok =
        database_check(in->database, code == SQLITE_OK ? sqlite3_step(*statement) : code);
    sqlite3_reset(*statement);
    in->table->row_count += (int64_t)rows;
    return ok;
}

bool inserter_flush(row_sink *rows)
{
    inserter *in = (inserter *)rows;
    bool ok = !job_failed(pool_job(in->pool));
    if (ok && in->row_count == BATCH_ROWS)
        ok = insert(in, &in->for_batch, 0, BATCH_ROWS);
    else
        for (size_t row = 0; ok && row < in->row_count; row++)
            ok = insert(in, &in->for_one, row, 1);
    in->row_count = in->texts.len = 0;
    if (job_failed(in->database->job))
        return job_fail_like(pool_job(in->pool), in->database->job);
    return ok;
}

/* As a JSON array, which json_each() can take apart. */
static void add_stack(buffer *out, str names)
{
    buffer_add_char(out, '[');
    while (names.len && json_add_string(out, str_split(&names, STACK_SEPARATOR)))
        buffer_add_str(out, names.len ? STR(",") : STR(""));
    buffer_add_char(out, ']');
}

static bool insert_stack(inserter *in, str names)
{
    const size_t start = in->texts.len;
    add_stack(&in->texts, names);
    const str json = str_from(buffer_str(&in->texts), start);
    in->texts.len = start;
    if (!in->for_stack && !(in->for_stack = database_prepare(
                                in->database, "INSERT INTO stack_texts (names) VALUES (?)")))
        return false;
    const int code = sqlite3_bind_text(in->for_stack, 1, json.ptr, (int)json.len, SQLITE_STATIC);
    const bool ok =
        database_check(in->database, code == SQLITE_OK ? sqlite3_step(in->for_stack) : code);
    sqlite3_reset(in->for_stack);
    return ok;
}

/* A stack that has been forgotten is merely stored again. UNKNOWN on failure. */
static int64_t id_of_stack(inserter *in, str names)
{
    job *j = pool_job(in->pool);
    if (!in->stacks.pool || in->stacks.bytes > j->resources->tuning.table_bytes) {
        pool_destroy(in->stacks.pool);
        in->stacks = (dict){.pool = pool_create(j, "distinct stacks")};
    }
    const uint64_t hashes[] = {hash_key(1, (dict_key){.a = names}),
                               hash_key(2, (dict_key){.a = names})};
    const size_t known = dict_count(&in->stacks);
    const uint32_t own = in->stacks.pool
                             ? dict_add_str(&in->stacks, (str){(const char *)hashes, sizeof hashes})
                             : NO_ID;
    if (own == NO_ID || (own == known && !insert_stack(in, names)))
        return UNKNOWN;
    if (known == 0)
        in->first_stack_id = sqlite3_last_insert_rowid(in->database->connection);
    return in->first_stack_id + own;
}

static held_cell hold(inserter *in, const column *c, cell value)
{
    if (!value.text.ptr)
        return (held_cell){value.number};
    if (c->type == COLUMN_STACK && in->table->shares_stacks)
        return (held_cell){id_of_stack(in, value.text)};
    const size_t start = in->texts.len;
    if (c->type == COLUMN_STACK)
        add_stack(&in->texts, value.text);
    else
        buffer_add_str(&in->texts, value.text);
    return (held_cell){(int64_t)start, in->texts.len - start};
}

static bool add_row(row_sink *rows, const cell *row)
{
    inserter *in = (inserter *)rows;
    held_cell *to = in->cells + in->row_count++ * in->kept_count;
    for (size_t i = 0; i < in->kept_count; i++)
        to[i] =
            hold(in, in->kept[i], in->places[i] == PLACE_OF_PATH ? in->path : row[in->places[i]]);
    return (in->row_count < BATCH_ROWS && in->texts.len <= BATCH_BYTES) || inserter_flush(rows);
}

row_sink *inserter_create(pool *p, database *db, sql_table *into)
{
    inserter *in = POOL_NEW(p, inserter);
    held_cell *cells = POOL_ARRAY(p, held_cell, BATCH_ROWS * into->column_count);
    if (!in || !cells)
        return NULL;
    *in = (inserter){{add_row, .unread_columns = sql_unread_columns(into)},
                     p,
                     db,
                     into,
                     cell_text(str_of(pool_job(p)->path)),
                     .cells = cells,
                     .texts.pool = p};
    for (size_t i = 0; i < into->column_count; i++) {
        if (!sql_table_uses(into, i))
            continue;
        in->kept[in->kept_count] = sql_column(into, i);
        in->places[in->kept_count++] = i ? into->places[i] : PLACE_OF_PATH;
    }
    return pool_defer(p, finalize, in) ? &in->sink : NULL;
}
