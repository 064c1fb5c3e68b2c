/* JSON and JSON Lines. */
#include <inttypes.h>

#include "render/cells.h"
#include "render/formats.h"
#include "json/string.h"

enum { SCHEMA = 1 };

static void put_members(output *out, const table *t, const cell *row)
{
    for (size_t i = 0; i < t->column_count; i++) {
        put(out, i ? "," : "");
        json_add_string(&out->text, str_of(t->columns[i].name));
        put(out, ":");
        add_json_cell(&out->text, &t->columns[i], row[i]);
    }
}

void render_json_row(output *out, const table *t, const cell *row)
{
    put(out, "{");
    put_members(out, t, row);
    put(out, "}");
}

void render_json_rows(output *out, table *t, const char *indent)
{
    bool first = true;
    table_cursor c = table_open(t);
    put(out, "[");
    for (const cell *row; output_flow(out) && (row = table_next(&c)); first = false) {
        putf(out, "%s\n%s  ", first ? "" : ",", indent);
        render_json_row(out, t, row);
    }
    table_close(&c);
    putf(out, "%s%s]", first ? "" : "\n", first ? "" : indent);
}

static void put_table(output *out, const char *key, table *t)
{
    putf(out, ",\n  \"%s\": ", key);
    render_json_rows(out, t, "  ");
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
        render_json_rows(out, s->rows, "    ");
        put(out, i + 1 < r->sections.count ? "}" : "}\n  ]");
    }
    if (r->rows && r->rows->omitted_is_unknown)
        put(out, ",\n  \"omitted\": null\n}\n");
    else
        putf(out, ",\n  \"omitted\": %" PRIu64 "\n}\n", r->rows ? table_omitted(r->rows) : 0);
}

static void put_lines(output *out, table *t, const char *section_name)
{
    table_cursor c = table_open(t);
    for (const cell *row; output_flow(out) && (row = table_next(&c));) {
        put(out, "{");
        if (section_name) {
            put(out, "\"section\":");
            json_add_string(&out->text, str_of(section_name));
            put(out, ",");
        }
        put_members(out, t, row);
        put(out, "}\n");
    }
    table_close(&c);
}

void render_json_lines(output *out, const result *r)
{
    if (r->rows)
        put_lines(out, r->rows, NULL);
    for (size_t i = 0; !r->rows && i < r->sections.count; i++)
        put_lines(out, r->sections.items[i].rows, r->sections.items[i].name);
}
