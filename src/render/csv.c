/* CSV, as RFC 4180 has it but with plain newlines. */
#include "render/cells.h"
#include "render/formats.h"
#include "json/scan.h"

/* A spreadsheet runs such a cell, unless it is merely a negative whole number. */
static bool looks_like_formula(str text)
{
    if (text.len == 0 || text.ptr[0] > '@')
        return false;
    text = str_trim(text);
    size_t digits = 1;
    while (digits < text.len && text.ptr[digits] >= '0' && text.ptr[digits] <= '9')
        digits++;
    return text.len && text.ptr[0] && strchr("=+-@", text.ptr[0]) &&
           !(text.ptr[0] == '-' && digits == text.len);
}

typedef struct {
    size_t quotes;
    bool needs_quotes;
} punctuation;

/* The text is padded. The semicolon separates cells in much of Europe. */
static punctuation punctuation_of(str text)
{
    punctuation found = {0};
    for (size_t at = 0; at < text.len; at += SCAN_BYTES) {
        const char *p = text.ptr + at;
        const unsigned inside = (1u << min_size(SCAN_BYTES, text.len - at)) - 1,
                       quotes = scan_range_bits(p, '"', '"') & inside;
        found.needs_quotes |=
            quotes || ((scan_range_bits(p, ',', ',') | scan_range_bits(p, ';', ';')) & inside);
        if (quotes)
            found.quotes += (size_t)__builtin_popcount(quotes);
    }
    return found;
}

/* Quotes what `out` holds from `start` on. It is moved out of the way first, and copied back. */
static void quote_in_place(buffer *out, size_t start, size_t quotes)
{
    const size_t len = out->len - start, distance = quotes + 1 + SCAN_BYTES;
    if (!buffer_room(out, distance))
        return;
    char *to = out->bytes + start;
    const char *from = memmove(to + distance, to, len), *end = from + len;
    *to++ = '"';
    while (from < end) {
        const size_t most = min_size(SCAN_BYTES, (size_t)(end - from));
        char block[2 * SCAN_BYTES];
        memcpy(block, from, sizeof block);
        memcpy(to, block, SCAN_BYTES);
        for (unsigned found = scan_range_bits(from, '"', '"') & ((1u << most) - 1); found;
             found &= found - 1) {
            const size_t quote = (size_t)__builtin_ctz(found);
            memcpy(++to + quote, block + quote, SCAN_BYTES);
        }
        to += most;
        from += most;
    }
    out->len = (size_t)(to - out->bytes);
    buffer_add_char(out, '"');
}

static void add_text(buffer *out, str text)
{
    const size_t start = out->len;
    if (looks_like_formula(text))
        buffer_add_char(out, '\'');
    add_visible(out, text);
    const punctuation found = punctuation_of(str_from(buffer_str(out), start));
    if (found.needs_quotes)
        quote_in_place(out, start, found.quotes);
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
