/* The tables that SQL sees, and which of their columns are worth filling. */
#ifndef COMMAND_SQL_SCHEMA_H
#define COMMAND_SQL_SCHEMA_H

#include "command/sql/args_paths.h"
#include "command/sql/database.h"
#include "replay/analysis.h"
#include "table/unit.h"

enum { MOST_SQL_COLUMNS = 64 };

typedef struct {
    const char *name;
    const analysis *analysis;         /* gives its rows */
    bool is_list;                     /* its rows are those of `list`, chosen and sorted as there */
    uint8_t places[MOST_SQL_COLUMNS]; /* of its columns among the analysis's; see sql_column() */
    size_t column_count;

    bool is_used;
    bool shares_stacks;    /* it is a view of NAME_rows, whose stacks are ids in stack_texts */
    bool may_stay_empty;   /* if its `list` refuses the file or the lack of a range */
    uint64_t used_columns; /* a bit for each; the others stay null */
    int64_t row_count;
    struct scanned_table *scanned; /* NULL if it is an ordinary table */
} sql_table;

typedef struct {
    database *database;
    VEC(sql_table) tables;

    size_t scan_count;
    sql_table *only_scanned; /* if the statement just goes through one table once; then also: */
    size_t group_by[MOST_SQL_COLUMNS], group_by_count; /* columns of text */
    args_paths paths;
} sql_schema;

/* Every table starts with the path, even if its analysis has none. */
const column *sql_column(const sql_table *t, size_t index);

/* Times are always real, or dur_us / 1000 would round in some rows and not in others. */
static inline bool sql_column_is_real(const column *c)
{
    return c->type == COLUMN_REAL || unit_of(c)->scale != 1;
}

/* An id of a slice or a stack. */
bool sql_column_is_link(const column *c);

static inline bool sql_table_uses(const sql_table *t, size_t index)
{
    return t->used_columns >> index & 1;
}

/* Describes the tables, with none of them used. */
bool schema_init(sql_schema *s, database *db);

/* What follows the name, for the table that holds the rows. */
static inline const char *sql_table_suffix(const sql_table *t)
{
    return t->shares_stacks ? "_rows" : "";
}

/* For a row_sink. */
uint64_t sql_unread_columns(const sql_table *t);

/* Tells SQLite the columns of a virtual table, and returns its code. */
int sql_table_declare(const sql_table *t, sqlite3 *connection, pool *p);

bool schema_create_tables(sql_schema *s);

/* Indexes those of the used columns that link rows to each other. */
bool schema_create_indexes(sql_schema *s);

#endif
