/* The formats that every command's result can be written in. */
#ifndef RENDER_FORMATS_H
#define RENDER_FORMATS_H

#include "render/output.h"
#include "table/result.h"

typedef struct {
    const char *name;
    const char *extension; /* of an -o that implies it */
    bool for_people;       /* few rows by default, and the longest of them */
    void (*write)(output *out, const result *r);
    const char *only_for; /* the one command that has it, or NULL */

    /* For a format that is written even when the run fails; else NULL. */
    void (*write_failure)(output *out, const char *message);
} output_format;

static inline bool format_suits(const output_format *f, const char *command_name)
{
    return !f->only_for || strcmp(f->only_for, command_name) == 0;
}

/* The first is the default; the last has no name. */
extern const output_format output_formats[];

void render_text(output *out, const result *r);
void render_json(output *out, const result *r);
void render_json_lines(output *out, const result *r);
void render_csv(output *out, const result *r);
void render_markdown(output *out, const result *r);
void render_html(output *out, const result *r);
void render_junit(output *out, const result *r);
void render_junit_failure(output *out, const char *message);

/* One row as an object, on one line. */
void render_json_row(output *out, const table *t, const cell *row);

/* An array of those, a row to a line. */
void render_json_rows(output *out, table *t, const char *indent);

#endif
