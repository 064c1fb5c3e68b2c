#include "render/row_writer.h"

/* A file gives the same rows each time that it is read, so its lines go on where they broke off. */
static void begin(row_sink *sink)
{
    row_writer *w = (row_writer *)sink;
    w->to_skip = w->written;
}

static bool write_lines(row_sink *sink, str lines)
{
    row_writer *w = (row_writer *)sink;
    const size_t repeated = w->to_skip < lines.len ? (size_t)w->to_skip : lines.len;
    w->to_skip -= repeated;
    lines = str_from(lines, repeated);
    if (w->written == 0 && lines.len)
        buffer_add_str(&w->out->text, buffer_str(&w->head));
    w->written += lines.len;
    return output_pass_on(w->out, lines);
}

static bool add(row_sink *sink, const cell *row)
{
    row_writer *w = (row_writer *)sink;
    buffer *text = &w->out->text;
    if (w->written == 0 || w->to_skip) {
        w->line.len = 0;
        sink->add_line(sink, row, &w->line);
        return write_lines(sink, buffer_str(&w->line));
    }
    const size_t start = text->len;
    sink->add_line(sink, row, text);
    w->written += text->len - start;
    return output_flow(w->out);
}

bool row_writer_init(row_writer *w, pool *p, output *out, const row_format *format, const table *t,
                     const char *section_name)
{
    *w = (row_writer){{add, begin, format->add_line, write_lines},
                      out,
                      t->columns,
                      t->column_count,
                      .head.pool = p,
                      .prefixes.pool = p,
                      .prefix_starts = POOL_ARRAY(p, size_t, t->column_count + 1),
                      .line.pool = p};
    if (w->prefix_starts)
        format->prepare(w, section_name);
    return w->prefix_starts && !job_failed(pool_job(p));
}

static void put_table(output *out, table *t, const row_format *format, const char *section_name)
{
    row_writer w;
    if (!row_writer_init(&w, out->text.pool, out, format, t, section_name))
        return;
    table_pour(t, &w.sink);
    if (w.written == 0)
        buffer_add_str(&out->text, buffer_str(&w.head));
}

void render_rows(output *out, const result *r, const row_format *format)
{
    if (r->rows)
        put_table(out, r->rows, format, NULL);
    for (size_t i = 0; !r->rows && i < r->sections.count; i++) {
        put(out, i ? format->between_tables : "");
        put_table(out, r->sections.items[i].rows, format, r->sections.items[i].name);
    }
}
