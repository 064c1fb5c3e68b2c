/* The formats that a result can be written in, and the layout that each has by default. */
#ifndef RENDER_FORMATS_H
#define RENDER_FORMATS_H

#include "render/row_writer.h"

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
    const char *extension;  /* of an -o that implies it */
    result_layout generic;  /* empty where only a command's own layout can write the format */
    const row_format *rows; /* where rows can be written as they come; else NULL */
} output_format;

extern const output_format output_formats[FORMAT_COUNT];

/* The generic layouts, which show the tables of any result. */
void render_text(output *out, const result *r);
void render_json(output *out, const result *r);
void render_json_lines(output *out, const result *r);
void render_csv(output *out, const result *r);
void render_markdown(output *out, const result *r);
void render_html(output *out, const result *r);

#endif
