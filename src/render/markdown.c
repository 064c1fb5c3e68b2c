#include "render/markdown.h"

#include "render/cells.h"
#include "render/formats.h"
#include "render/heading.h"

/* A table leaves this much for each of those that follow it. */
enum { LONGEST_TEXT = 1000, BYTES_KEPT_FOR_A_TABLE = 3000 };

str markdown_shortened(buffer *scratch, const result *r, str text)
{
    return markdown_is_limited(r) ? abridged(scratch, text, LONGEST_TEXT) : text;
}

static void put_fence(output *out, size_t length)
{
    while (length--)
        put(out, "`");
}

void put_markdown_code(output *out, str text)
{
    size_t longest_run = 0;
    for (size_t i = 0, run = 0; i < text.len; i++) {
        run = text.ptr[i] == '`' ? run + 1 : 0;
        longest_run = max_size(longest_run, run);
    }
    if (str_trim(text).len == 0)
        return;
    put_fence(out, longest_run + 1);
    put(out, longest_run ? " " : "");
    while (text.len) {
        const bool has_bar = memchr(text.ptr, '|', text.len);
        const str before = str_split(&text, '|');
        add_visible(&out->text, before);
        /* A backslash of the text's own must not cancel the one that keeps the bar in its cell. */
        if (has_bar)
            put(out, str_ends(buffer_str(&out->text), "\\") ? " \\|" : "\\|");
    }
    put(out, longest_run ? " " : "");
    put_fence(out, longest_run + 1);
}

typedef struct {
    output *out;
    const result *result;
    size_t tables_left; /* after the one that is being written */
    buffer scratch;
} markdown_writer;

/* Takes back what was written since `start` if it leaves too little room for what must follow. A
 * limited document is never flushed, so its text is still there. */
static bool keep_if_it_fits(markdown_writer *writer, size_t start)
{
    const size_t needed = NOTE_BYTES + writer->tables_left * BYTES_KEPT_FOR_A_TABLE;
    if (!markdown_is_limited(writer->result))
        return output_flow(writer->out);
    if (writer->out->text.len + needed <= COMMENT_BYTES)
        return true;
    writer->out->text.len = start;
    return false;
}

static void put_row(markdown_writer *writer, grid *g, const cell *row)
{
    output *out = writer->out;
    for (const grid_column *c = g->columns.items; c < g->columns.items + g->columns.count; c++) {
        str text = markdown_shortened(&writer->scratch, writer->result, grid_text(g, c, row));
        put(out, "| ");
        for (; c->content == SHOW_INDENTED && str_starts(text, " "); text = str_from(text, 1))
            put(out, "&ensp;");
        if (row[c->index].text.ptr)
            put_markdown_code(out, text);
        else
            add_markup_text(&out->text, text);
        put(out, " ");
    }
    put(out, "|\n");
}

static void put_titles(output *out, const grid *g)
{
    for (size_t i = 0; i < g->columns.count; i++) {
        const str title = g->columns.items[i].title;
        put(out, "| ");
        if (strspn(title.ptr, "abcdefghijklmnopqrstuvwxyz_") < title.len)
            put_markdown_code(out, title);
        else
            buffer_add_str(&out->text, title);
        put(out, " ");
    }
    put(out, "|\n");
    for (size_t i = 0; i < g->columns.count; i++)
        put(out, g->columns.items[i].is_number ? "|--:" : "|---");
    put(out, "|\n");
}

void put_markdown_grid(output *out, const result *r, table *t, grid_choice choice,
                       size_t tables_left)
{
    buffer note = {.pool = out->text.pool};
    markdown_writer writer = {out, r, tables_left, .scratch.pool = note.pool};
    grid g;
    if (!grid_init(&g, note.pool, t, r, choice) || g.columns.count == 0)
        return;
    size_t start = out->text.len;
    put_titles(out, &g);
    bool fits = keep_if_it_fits(&writer, start);
    uint64_t rows_left = table_row_count(t);
    table_cursor c = table_open(t);
    for (const cell *row; fits && (row = table_next(&c)); rows_left -= fits) {
        start = out->text.len;
        if (!grid_sets_apart(&g, row))
            put_row(&writer, &g, row);
        fits = keep_if_it_fits(&writer, start);
    }
    table_close(&c);
    if (rows_left)
        putf(out, "\n%s more row%s left out to fit a comment (-n 0 shows all)\n",
             format_count((int64_t)rows_left).text, rows_left == 1 ? "" : "s");
    describe_omissions(&note, &g);
    if (note.len)
        putf(out, "\n%s\n", note.bytes);
}

void put_markdown_fact(output *out, const result *r, const char *label, buffer *text)
{
    buffer scratch = {.pool = out->text.pool};
    putf(out, "- %s: ", label);
    put_markdown_code(out, markdown_shortened(&scratch, r, buffer_str(text)));
    put(out, "\n");
    text->len = 0;
}

void put_markdown_titled_command(output *out, const result *r, const char *title, str words)
{
    buffer scratch = {.pool = out->text.pool};
    putf(out, "\n### %s\n\n```sh\n", title);
    add_visible(&out->text, markdown_shortened(&scratch, r, words));
    put(out, "\n```\n\n");
}

void put_markdown_heading(output *out, const result *r)
{
    buffer line = {.pool = out->text.pool};
    describe_inputs(&line, r);
    put_markdown_fact(out, r, "Input", &line);
    describe_runs(&line, r);
    if (line.len)
        put_markdown_fact(out, r, "Runs", &line);
    describe_threads(&line, r);
    put_markdown_fact(out, r, "Threads", &line);
    if (r->range && buffer_set(&line, str_of(r->range)))
        put_markdown_fact(out, r, "Range", &line);
}

static bool is_shown(const section *s)
{
    return table_row_count(s->rows) && !s->only_data;
}

void put_markdown_tables(output *out, const result *r)
{
    buffer line = {.pool = out->text.pool};
    size_t tables_left = 0;
    for (size_t i = 0; i < r->sections.count; i++)
        tables_left += is_shown(&r->sections.items[i]);
    if (r->rows && table_row_count(r->rows) == 0) {
        describe_no_rows(&line, r);
        putf(out, "\n%s\n", buffer_str(&line).ptr);
    } else if (r->rows) {
        put(out, "\n");
        put_markdown_grid(out, r, r->rows, (grid_choice){result_name_title(r)}, tables_left);
    }
    for (size_t i = 0; i < r->sections.count; i++) {
        const section *s = &r->sections.items[i];
        if (is_shown(s)) {
            putf(out, "\n### `%s`\n\n", s->name);
            put_markdown_grid(out, r, s->rows, (grid_choice){0}, --tables_left);
        }
    }
}

void render_markdown(output *out, const result *r)
{
    put_markdown_heading(out, r);
    put_markdown_tables(out, r);
}
