/* JSON and JSON Lines. */
#include <inttypes.h>

#include "render/cells.h"
#include "render/formats.h"
#include "json/string.h"

enum { SCHEMA = 1 };

bool json_rows_init(json_rows *rows, output *out, const table *t, pool *p)
{
    *rows = (json_rows){
        out, t->columns, t->column_count, {.pool = p}, POOL_ARRAY(p, size_t, t->column_count + 1)};
    for (size_t i = 0; rows->key_starts && i < t->column_count; i++) {
        buffer_add_str(&rows->keys, str_of(i ? "," : ""));
        json_add_string(&rows->keys, str_of(t->columns[i].name));
        buffer_add_char(&rows->keys, ':');
        rows->key_starts[i + 1] = rows->keys.len;
    }
    return rows->key_starts && !job_failed(pool_job(p));
}

static void add_members(const json_rows *rows, const cell *row, buffer *text)
{
    for (size_t i = 0; i < rows->column_count; i++) {
        const size_t *start = &rows->key_starts[i];
        buffer_add(text, rows->keys.bytes + start[0], start[1] - start[0]);
        add_json_cell(text, &rows->columns[i], row[i]);
    }
}

static bool add_line(const void *rows, const cell *row, buffer *lines)
{
    buffer_add_char(lines, '{');
    add_members(rows, row, lines);
    return buffer_add_str(lines, STR("}\n"));
}

static bool write_lines(void *rows, str lines)
{
    return output_pass_on(((json_rows *)rows)->out, lines);
}

row_taker json_lines_taker(json_rows *rows)
{
    return (row_taker){add_line, write_lines, rows};
}

static void put_object(const json_rows *rows, const cell *row)
{
    put(rows->out, "{");
    add_members(rows, row, &rows->out->text);
    put(rows->out, "}");
}

static void put_rows(output *out, table *t, const char *indent)
{
    bool first = true;
    json_rows rows;
    table_cursor c = table_open(t);
    if (!json_rows_init(&rows, out, t, c.records.pool))
        return;
    put(out, "[");
    for (const cell *row; output_flow(out) && (row = table_next(&c)); first = false) {
        putf(out, "%s\n%s  ", first ? "" : ",", indent);
        put_object(&rows, row);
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

static void put_lines(output *out, table *t, const char *section_name)
{
    json_rows rows;
    table_cursor c = table_open(t);
    if (!json_rows_init(&rows, out, t, c.records.pool))
        return;
    for (const cell *row; output_flow(out) && (row = table_next(&c));) {
        put(out, "{");
        if (section_name) {
            put(out, "\"section\":");
            json_add_string(&out->text, str_of(section_name));
            put(out, ",");
        }
        add_members(&rows, row, &out->text);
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
