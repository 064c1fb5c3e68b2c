/* JSON and JSON Lines. */
#include <inttypes.h>

#include "render/cells.h"
#include "render/formats.h"
#include "json/string.h"

enum { SCHEMA = 1 };

static void prepare(row_writer *w, const char *section_name)
{
    buffer *text = &w->prefixes;
    buffer_add_str(text, section_name ? STR("{\"section\":") : STR("{"));
    if (section_name)
        json_add_string(text, str_of(section_name));
    for (size_t i = 0; i < w->column_count; i++) {
        buffer_add_str(text, i || section_name ? STR(",") : STR(""));
        json_add_string(text, str_of(w->columns[i].name));
        buffer_add_char(text, ':');
        row_writer_end_prefix(w, i);
    }
}

static void add_members(const row_writer *w, const cell *row, buffer *text)
{
    for (size_t i = 0; i < w->column_count; i++) {
        row_writer_add_prefix(w, i, text);
        add_json_cell(text, &w->columns[i], row[i]);
    }
}

static void add_line(const row_sink *writer, const cell *row, buffer *lines)
{
    add_members((const row_writer *)writer, row, lines);
    buffer_add_str(lines, STR("}\n"));
}

const row_format json_lines_format = {prepare, add_line, ""};

void render_json_lines(output *out, const result *r)
{
    render_rows(out, r, &json_lines_format);
}

static void put_rows(output *out, table *t, const char *indent)
{
    bool first = true;
    row_writer w;
    table_cursor c = table_open(t);
    if (!row_writer_init(&w, c.records.pool, out, &json_lines_format, t, NULL))
        return;
    put(out, "[");
    for (const cell *row; output_flow(out) && (row = table_next(&c)); first = false) {
        putf(out, "%s\n%s  ", first ? "" : ",", indent);
        add_members(&w, row, &out->text);
        put(out, "}");
    }
    table_close(&c);
    putf(out, "%s%s]", first ? "" : "\n", first ? "" : indent);
}

static void put_table(output *out, const char *key, table *t)
{
    putf(out, ",\n  \"%s\": ", key);
    put_rows(out, t, "  ");
}

void render_json(output *out, const result *r)
{
    putf(out, "{\n  \"schema\": %d,\n  \"command\": \"%s\"", SCHEMA, r->command);
    put_table(out, "inputs", r->inputs);
    put_table(out, "threads", r->threads);
    put_table(out, "warnings", r->warnings);
    if (r->rows)
        put_table(out, "rows", r->rows);
    for (size_t i = 0; i < r->sections.count; i++) {
        const section *s = &r->sections.items[i];
        putf(out, "%s{\"name\": ", i ? ",\n    " : ",\n  \"sections\": [\n    ");
        json_add_string(&out->text, str_of(s->name));
        putf(out, ", \"omitted\": %" PRIu64 ", \"rows\": ", table_omitted(s->rows));
        put_rows(out, s->rows, "    ");
        put(out, i + 1 < r->sections.count ? "}" : "}\n  ]");
    }
    if (r->rows && r->rows->omitted_is_unknown)
        put(out, ",\n  \"omitted\": null\n}\n");
    else
        putf(out, ",\n  \"omitted\": %" PRIu64 "\n}\n", r->rows ? table_omitted(r->rows) : 0);
}
