/* The formats that a result can be written in, and the layout that each has by default. */
#ifndef RENDER_FORMATS_H
#define RENDER_FORMATS_H

#include "render/output.h"
#include "table/result.h"

typedef enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_JSON_LINES,
    FORMAT_CSV,
    FORMAT_MARKDOWN,
    FORMAT_HTML,
    FORMAT_JUNIT,
    FORMAT_COUNT
} format_id;

/* How a result is written in one format. */
typedef struct {
    void (*write)(output *out, const result *r);

    /* For a file that must be written even when the run fails; else NULL. */
    void (*write_failure)(output *out, const char *message);
} result_layout;

typedef struct {
    const char *name;
    const char *extension; /* of an -o that implies it */
    result_layout generic; /* empty where only a command's own layout can write the format */
} output_format;

extern const output_format output_formats[FORMAT_COUNT];

/* The generic layouts, which show the tables of any result. */
void render_text(output *out, const result *r);
void render_json(output *out, const result *r);
void render_json_lines(output *out, const result *r);
void render_csv(output *out, const result *r);
void render_markdown(output *out, const result *r);
void render_html(output *out, const result *r);

/* Writes rows as JSON objects. It borrows the table's columns, and lives in `p`. */
typedef struct {
    output *out;
    const column *columns;
    size_t column_count;
    buffer keys; /* each with its punctuation, so that no row has to quote them again */
    size_t *key_starts;
} json_rows;

bool json_rows_init(json_rows *rows, output *out, const table *t, pool *p);

/* Writes JSON Lines. It borrows `rows`. */
row_taker json_lines_taker(json_rows *rows);

#endif
