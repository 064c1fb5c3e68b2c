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

static void put_text(output *out, str text)
{
    /* The semicolon separates cells in much of Europe. */
    const bool quoted = str_find(text, ",") || str_find(text, "\"") || str_find(text, ";");
    put(out, quoted ? "\"" : "");
    put(out, looks_like_formula(text) ? "'" : "");
    while (text.len) {
        const char *quote = memchr(text.ptr, '"', text.len);
        add_visible(&out->text, str_split(&text, '"'));
        put(out, quote ? "\"\"" : "");
    }
    put(out, quoted ? "\"" : "");
}

/* The index of the column to write at each place. NULL on failure. */
static size_t *written_order(pool *p, const table *t)
{
    size_t *order = POOL_ARRAY(p, size_t, t->column_count), count = 0;
    for (int added = 0; order && added < 2; added++)
        for (size_t i = 0; i < t->column_count; i++)
            if ((t->columns[i].role == ROLE_ADDED_METRIC) == added)
                order[count++] = i;
    return order;
}

static void put_table(output *out, table *t, const char *section_name)
{
    buffer plain = {.pool = out->text.pool};
    const size_t *order = written_order(plain.pool, t);
    if (!order)
        return;
    put(out, section_name ? "section," : "");
    for (size_t i = 0; i < t->column_count; i++) {
        put_text(out, str_of(t->columns[order[i]].name));
        put(out, i + 1 < t->column_count ? "," : "\n");
    }
    table_cursor c = table_open(t);
    for (const cell *row; output_flow(out) && (row = table_next(&c));) {
        if (section_name) {
            put_text(out, str_of(section_name));
            put(out, ",");
        }
        for (size_t i = 0; i < t->column_count; i++) {
            const column *own = &t->columns[order[i]];
            plain.len = 0;
            add_plain_cell(column_holds_text(own) ? &plain : &out->text, own, row[order[i]]);
            put_text(out, buffer_str(&plain));
            put(out, i + 1 < t->column_count ? "," : "\n");
        }
    }
    table_close(&c);
}

void render_csv(output *out, const result *r)
{
    if (r->rows)
        put_table(out, r->rows, NULL);
    for (size_t i = 0; !r->rows && i < r->sections.count; i++) {
        put(out, i ? "\n" : "");
        put_table(out, r->sections.items[i].rows, r->sections.items[i].name);
    }
}
