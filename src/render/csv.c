/* CSV, as RFC 4180 has it but with plain newlines. */
#include "render/cells.h"
#include "render/formats.h"

/* A spreadsheet runs such a cell, unless it is merely a negative whole number. */
static bool looks_like_formula(str text)
{
    text = str_trim(text);
    size_t digits = 1;
    while (digits < text.len && text.ptr[digits] >= '0' && text.ptr[digits] <= '9')
        digits++;
    return text.len && text.ptr[0] && strchr("=+-@", text.ptr[0]) &&
           !(text.ptr[0] == '-' && digits == text.len);
}

static void add_text(buffer *out, str text)
{
    /* The semicolon separates cells in much of Europe. */
    const bool quoted = str_find(text, ",") || str_find(text, "\"") || str_find(text, ";");
    buffer_add_str(out, quoted ? STR("\"") : STR(""));
    buffer_add_str(out, looks_like_formula(text) ? STR("'") : STR(""));
    while (text.len) {
        const char *quote = memchr(text.ptr, '"', text.len);
        add_visible(out, str_split(&text, '"'));
        buffer_add_str(out, quote ? STR("\"\"") : STR(""));
    }
    buffer_add_str(out, quoted ? STR("\"") : STR(""));
}

static void add_cell(buffer *out, const column *c, cell value)
{
    if (c->type == COLUMN_STACK) {
        buffer joined = {.pool = out->pool};
        add_plain_cell(&joined, c, value);
        add_text(out, buffer_str(&joined));
        pool_free(joined.pool, joined.bytes);
    } else if (column_holds_text(c)) {
        add_text(out, text_of(value));
    } else {
        add_plain_cell(out, c, value);
    }
}

/* The index of the column to write at each place. NULL on failure. */
static size_t *written_order(pool *p, const row_writer *w)
{
    size_t *order = POOL_ARRAY(p, size_t, w->column_count), count = 0;
    for (int added = 0; order && added < 2; added++)
        for (size_t i = 0; i < w->column_count; i++)
            if ((w->columns[i].role == ROLE_ADDED_METRIC) == added)
                order[count++] = i;
    return order;
}

static void prepare(row_writer *w, const char *section_name)
{
    if (section_name) {
        buffer_add_str(&w->head, STR("section"));
        add_text(&w->prefixes, str_of(section_name));
    }
    w->order = written_order(w->head.pool, w);
    for (size_t i = 0; w->order && i < w->column_count; i++) {
        const str comma = i || section_name ? STR(",") : STR("");
        buffer_add_str(&w->head, comma);
        add_text(&w->head, str_of(w->columns[w->order[i]].name));
        buffer_add_str(&w->prefixes, comma);
        row_writer_end_prefix(w, i);
    }
    buffer_add_char(&w->head, '\n');
}

static void add_line(const row_sink *writer, const cell *row, buffer *lines)
{
    const row_writer *w = (const row_writer *)writer;
    for (size_t i = 0; i < w->column_count; i++) {
        row_writer_add_prefix(w, i, lines);
        add_cell(lines, &w->columns[w->order[i]], row[w->order[i]]);
    }
    buffer_add_char(lines, '\n');
}

const row_format csv_format = {prepare, add_line, "\n"};

void render_csv(output *out, const result *r)
{
    render_rows(out, r, &csv_format);
}
