#include "command/sql/answer.h"

#include <inttypes.h>
#include <math.h>

#include "base/utf8.h"
#include "table/unit.h"
#include "json/string.h"

typedef enum {
    VALUE_IS_WHOLE = 1 << 0,
    VALUE_IS_REAL = 1 << 1,
    VALUE_IS_TEXT = 1 << 2,
    VALUE_IS_TOO_LARGE_FOR_REAL = 1 << 3,
    VALUE_IS_TOO_LARGE_FOR_TIME = 1 << 4,
} value_trait;

/* A held value is a text cell: a byte of its traits, and then its own bytes. */
struct sql_answer {
    table *held;
    unsigned *traits; /* by column: of all its values together */
    uint64_t omitted;
};

static void hold_number(buffer *out, unsigned traits, int64_t bits, double value)
{
    const bool fits_time = fabs(value) < (double)TIME_LIMIT / US;
    buffer_add_char(out, (char)(traits | (fits_time ? 0 : VALUE_IS_TOO_LARGE_FOR_TIME)));
    buffer_add(out, &bits, sizeof bits);
}

/* SQL can make any bytes, and a table holds only valid UTF-8. */
static void hold_text(buffer *out, str text)
{
    buffer_add_char(out, VALUE_IS_TEXT);
    for (char encoded[4]; text.len;)
        buffer_add(out, encoded, utf8_encode(utf8_take(&text), encoded));
}

static void hold_blob(buffer *out, const unsigned char *bytes, int len)
{
    buffer_add_char(out, VALUE_IS_TEXT);
    for (int i = 0; i < len; i++)
        buffer_printf(out, "%02X", bytes[i]);
}

/* Appends nothing for null. */
static void hold_value(buffer *out, sqlite3_stmt *from, int index)
{
    const int type = sqlite3_column_type(from, index);
    if (type == SQLITE_INTEGER) {
        const int64_t whole = sqlite3_column_int64(from, index);
        const bool is_large = fabs((double)whole) >= 0x1p53;
        hold_number(out, VALUE_IS_WHOLE | (is_large ? VALUE_IS_TOO_LARGE_FOR_REAL : 0), whole,
                    (double)whole);
    } else if (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(from, index))) {
        const double real = sqlite3_column_double(from, index);
        hold_number(out, VALUE_IS_REAL, cell_real(real).number, real);
    } else if (type == SQLITE_BLOB) {
        const unsigned char *bytes = sqlite3_column_blob(from, index);
        hold_blob(out, bytes, sqlite3_column_bytes(from, index));
    } else if (type != SQLITE_NULL) {
        const char *text = (const char *)sqlite3_column_text(from, index);
        hold_text(out, (str){text, (size_t)sqlite3_column_bytes(from, index)});
    }
}

static int64_t bits_in(str held)
{
    return (int64_t)load64(held.ptr + 1);
}

static bool hold_row(sql_answer *a, sqlite3_stmt *from, buffer *values, cell *row)
{
    for (size_t i = 0; i < a->held->column_count; i++) {
        values[i].len = 0;
        hold_value(&values[i], from, (int)i);
        const str held = buffer_str(&values[i]);
        row[i] = held.len ? cell_text(held) : NULL_CELL;
        a->traits[i] |= (unsigned char)held.ptr[0];
        /* A column of integers would take the least of them for null. */
        if ((held.ptr[0] & VALUE_IS_WHOLE) && bits_in(held) == UNKNOWN)
            a->traits[i] |= VALUE_IS_TEXT;
    }
    return table_add(a->held, row);
}

static bool has_name(const column *columns, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(columns[i].name, name) == 0)
            return true;
    return false;
}

/* A JSON object can have each name once, so repeats are numbered as SQLite does in a subquery. */
static table *table_for(database *db, sqlite3_stmt *statement, size_t count)
{
    column *columns = POOL_ARRAY(db->pool, column, count);
    for (size_t i = 0; columns && i < count; i++) {
        const char *given = sqlite3_column_name(statement, (int)i), *name = given;
        for (int repeat = 1; name && has_name(columns, i, name); repeat++)
            name = pool_printf(db->pool, "%s:%d", given, repeat);
        if (!name) {
            database_check(db, SQLITE_NOMEM);
            return NULL;
        }
        columns[i] = (column){name, COLUMN_TEXT};
    }
    return columns ? table_create(db->job, columns, count, NULL) : NULL;
}

sql_answer *answer_collect(database *db, sqlite3_stmt *statement, size_t limit)
{
    const size_t count = (size_t)sqlite3_column_count(statement);
    table *held = table_for(db, statement, count);
    if (!held)
        return NULL;
    sql_answer *a = POOL_NEW(held->pool, sql_answer);
    buffer *values = POOL_ARRAY(db->pool, buffer, count);
    cell *row = POOL_ARRAY(db->pool, cell, count);
    if (!a || !values || !row || !(a->traits = POOL_ARRAY(held->pool, unsigned, count)))
        return NULL;
    a->held = held;
    for (size_t i = 0; i < count; i++)
        values[i].pool = db->pool;
    int code = SQLITE_OK;
    while (!job_failed(db->job) && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        if (limit && a->held->offered == limit)
            a->omitted++;
        else if (hold_row(a, statement, values, row))
            database_check(db, sqlite3_errcode(db->connection));
    }
    return database_check(db, code) && !job_failed(db->job) ? a : NULL;
}

static bool is_mixed(unsigned traits)
{
    return ((traits & VALUE_IS_TEXT) && (traits & (VALUE_IS_WHOLE | VALUE_IS_REAL))) ||
           ((traits & VALUE_IS_REAL) && (traits & VALUE_IS_TOO_LARGE_FOR_REAL));
}

bool answer_mixes_types(const sql_answer *a)
{
    for (size_t i = 0; i < a->held->column_count; i++)
        if (is_mixed(a->traits[i]))
            return true;
    return false;
}

static column_type type_of(str name, unsigned traits, column_type mixed)
{
    if (is_mixed(traits))
        return mixed;
    if (traits & VALUE_IS_TEXT)
        return COLUMN_TEXT;
    if (str_ends(name, time_unit.suffix) && !(traits & VALUE_IS_TOO_LARGE_FOR_TIME))
        return str_ends(name, "start_us") ? COLUMN_MOMENT : COLUMN_TIME;
    return traits & VALUE_IS_REAL ? COLUMN_REAL : COLUMN_INTEGER;
}

static cell number_cell(column_type type, str held, buffer *scratch)
{
    const int64_t bits = bits_in(held);
    const bool is_whole = held.ptr[0] & VALUE_IS_WHOLE;
    const double real = is_whole ? (double)bits : real_of(cell_number(bits));
    if (type == COLUMN_TIME || type == COLUMN_MOMENT)
        return cell_number(is_whole ? bits * US : (int64_t)real * US + llround(fmod(real, 1) * US));
    if (type == COLUMN_REAL || type == COLUMN_INTEGER)
        return type == COLUMN_REAL ? cell_real(real) : cell_number(bits);
    if (is_whole)
        buffer_printf(scratch, "%" PRId64, bits);
    else
        buffer_add_str(scratch, str_of(format_number(real).text));
    return cell_text(buffer_str(scratch));
}

static cell cell_of(column_type type, str held, buffer *scratch)
{
    scratch->len = 0;
    if (!held.ptr)
        return NULL_CELL;
    if (!(held.ptr[0] & VALUE_IS_TEXT))
        return number_cell(type, held, scratch);
    if (type == COLUMN_TEXT)
        return cell_text(str_from(held, 1));
    json_add_string(scratch, str_from(held, 1));
    return cell_text(buffer_str(scratch));
}

table *answer_table(const sql_answer *a, column_type mixed)
{
    pool *p = a->held->pool;
    const size_t count = a->held->column_count;
    table *typed = table_create(pool_job(p), a->held->columns, count, NULL);
    buffer *scratch = POOL_ARRAY(p, buffer, count);
    cell *row = POOL_ARRAY(p, cell, count);
    if (!typed || !scratch || !row)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        typed->columns[i].type = type_of(str_of(typed->columns[i].name), a->traits[i], mixed);
        scratch[i].pool = p;
    }
    table_cursor c = table_open(a->held);
    for (const cell *held; (held = table_next(&c));) {
        for (size_t i = 0; i < count; i++)
            row[i] = cell_of(typed->columns[i].type, held[i].text, &scratch[i]);
        table_add(typed, row);
    }
    if (a->omitted) {
        typed->choice.limit = typed->offered;
        table_skip(typed, a->omitted);
    }
    return job_failed(pool_job(p)) ? NULL : typed;
}
