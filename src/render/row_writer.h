/* Writes rows in a format that gives each a line, and needs nothing from the rows that follow. */
#ifndef RENDER_ROW_WRITER_H
#define RENDER_ROW_WRITER_H

#include "render/output.h"
#include "table/result.h"

typedef struct row_writer row_writer;

typedef struct {
    /* Sets the writer's `head` and `prefixes`. A table that is a section has a name; else NULL. */
    void (*prepare)(row_writer *w, const char *section_name);
    void (*add_line)(const row_sink *writer, const cell *row, buffer *lines);
    const char *between_tables;
} row_format;

extern const row_format json_lines_format, csv_format;

struct row_writer {
    row_sink sink;
    output *out;
    const column *columns;
    size_t column_count;
    const size_t *order; /* for a format that writes the columns in an order of its own */
    buffer head;         /* stands before the first line */

    /* What stands before the cell of each column, so that no row has to quote a name again. */
    buffer prefixes;
    size_t *prefix_starts; /* by column, and one more */

    buffer line;
    uint64_t written; /* bytes of lines */
    uint64_t to_skip; /* those of them that a second reading of the file has yet to repeat */
};

/* It borrows the table's columns, and lives in `p`. It writes nothing until it gets a row. */
bool row_writer_init(row_writer *w, pool *p, output *out, const row_format *format, const table *t,
                     const char *section_name);

/* For prepare(): what has been added to `prefixes` since the last call belongs to this column. */
static inline void row_writer_end_prefix(row_writer *w, size_t index)
{
    w->prefix_starts[index + 1] = w->prefixes.len;
}

static inline void row_writer_add_prefix(const row_writer *w, size_t index, buffer *lines)
{
    const size_t *start = &w->prefix_starts[index];
    buffer_add(lines, buffer_str(&w->prefixes).ptr + start[0], start[1] - start[0]);
}

/* Writes the result's rows, or if it has none its sections. */
void render_rows(output *out, const result *r, const row_format *format);

#endif
