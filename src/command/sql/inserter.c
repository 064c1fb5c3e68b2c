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
} inserter;

static void finalize(void *created)
{
    const inserter *in = created;
    sqlite3_finalize(in->for_one);
    sqlite3_finalize(in->for_batch);
}

static sqlite3_stmt *prepare(inserter *in, size_t rows)
{
    buffer text = {.pool = in->pool};
    /* OR FAIL spares SQLite the journal that could undo half a statement. */
    bool ok = buffer_printf(&text, "INSERT OR FAIL INTO %s VALUES ", in->table->name);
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

static held_cell hold(inserter *in, const column *c, cell value)
{
    if (!value.text.ptr)
        return (held_cell){value.number};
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
