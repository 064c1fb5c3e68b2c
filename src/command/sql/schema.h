/* The tables that SQL sees, and which of their columns are worth filling. */
#ifndef COMMAND_SQL_SCHEMA_H
#define COMMAND_SQL_SCHEMA_H

#include "command/sql/database.h"
#include "replay/analysis.h"

/* The tables of the `list` kinds follow these. */
enum {
    SQL_THREADS,
    SQL_SLICES,
    SQL_SPANS,
    SQL_SAMPLES,
    SQL_STACKS,
    SQL_COUNTERS,
    SQL_EVENTS,
    SQL_LISTS
};

/* The columns that cost something to know. */
enum { SLICES_NAME = 6, SLICES_CAT, SLICES_SELF = 10, SLICES_ARGS = 12, SPANS_ARGS = 6 };

typedef struct {
    const char *name;
    const column *columns; /* the first is the path */
    size_t column_count;
    const analysis *listed; /* the `list` kind that has its columns, among others; or NULL */

    bool is_used;
    uint64_t used_columns; /* a bit for each; the others stay null */
    int64_t row_count;
} sql_table;

typedef struct {
    database *database;
    VEC(sql_table) tables;
} sql_schema;

static inline bool sql_table_uses(const sql_table *t, size_t index)
{
    return t->used_columns >> index & 1;
}

/* Describes the tables, with none of them used. */
bool schema_init(sql_schema *s, database *db);

/* Appends the CREATE TABLE statement. */
bool sql_table_define(const sql_table *t, buffer *out);

bool schema_create_tables(sql_schema *s);

/* Indexes those of the used columns that link rows to each other. */
bool schema_create_indexes(sql_schema *s);

#endif
