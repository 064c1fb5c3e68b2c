#include "render/text.h"

#include "base/utf8.h"
#include "render/cells.h"
#include "render/formats.h"
#include "render/heading.h"

/* Off a terminal, names are cut only where they would push the next column far away. */
enum { GAP = 2, NARROWEST_TEXT = 16, WIDEST_INNER_TEXT = 72, WIDEST_LAST_TEXT = 240 };

size_t put_styled(output *out, const char *style, str text, size_t width)
{
    const bool colored = out->color && style && text.len;
    if (colored)
        putf(out, "\x1b[%sm", style);
    const size_t used = add_fitted(&out->text, text, width, false);
    put(out, colored ? "\x1b[0m" : "");
    return used;
}

static void put_line(output *out, const char *label, const char *style, buffer *text, size_t width)
{
    putf(out, "%*s", (int)(LABEL_WIDTH - put_styled(out, BOLD, str_of(label), LABEL_WIDTH)), "");
    put_styled(out, style, buffer_str(text), width);
    put(out, "\n");
    text->len = 0;
}

void put_labelled(output *out, const char *label, const char *style, buffer *text)
{
    put_line(out, label, style, text, REPORT_WIDTH - LABEL_WIDTH);
}

/* The longest start of a command that fits in `width` and ends with a word; at least one word. */
static size_t fitting_words(str command, size_t width)
{
    size_t fits = 0;
    bool quoted = false;
    for (size_t at = 0; at < command.len && (at <= width || fits == 0); at++) {
        fits = !quoted && command.ptr[at] == ' ' ? at : fits;
        quoted ^= command.ptr[at] == '\'';
        at += !quoted && command.ptr[at] == '\\';
    }
    return fits ? fits : command.len;
}

/* A long command is continued as the shell does it. Returns how many lines it took. */
static size_t put_command(output *out, const char *label, str command, buffer *scratch)
{
    size_t lines = 0;
    for (; command.len; lines++) {
        const char *indent = lines ? "  " : "";
        const size_t width = REPORT_WIDTH - LABEL_WIDTH - strlen(indent);
        const size_t len = command.len <= width ? command.len : fitting_words(command, width - 2);
        buffer_printf(scratch, "%s%.*s%s", indent, (int)len, command.ptr,
                      len < command.len ? " \\" : "");
        put_line(out, lines ? "" : label, CYAN, scratch, SIZE_MAX);
        command = str_from(command, min_size(len + 1, command.len));
    }
    return lines;
}

static size_t put_finding(output *out, const finding *f, buffer *line, buffer *scratch)
{
    const char *label = f->label ? f->label : "";
    if (f->style == FINDING_COMMAND) {
        scratch->len = 0;
        finding_add_text(scratch, f);
        return put_command(out, label, buffer_str(scratch), line);
    }
    if (f->style == FINDING_DETAIL)
        buffer_add_str(line, STR("  "));
    for (const finding_part *part = f->parts.items; part < f->parts.items + f->parts.count; part++)
        add_fitted(line, part->text, part->widest ? part->widest : SIZE_MAX, false);
    /* The items of a list are padded into columns, the last of which may be empty. */
    while (f->style == FINDING_DETAIL && str_ends(buffer_str(line), " "))
        line->len--;
    put_labelled(out, label, f->style == FINDING_CAUTION ? YELLOW : NULL, line);
    return 1;
}

size_t put_findings(output *out, const findings *all, size_t first, size_t end)
{
    buffer line = {.pool = out->text.pool}, scratch = {.pool = out->text.pool};
    size_t lines = 0;
    for (size_t i = first; i < end; i++)
        lines += put_finding(out, &all->all.items[i], &line, &scratch);
    return lines;
}

void put_heading(output *out, const result *r)
{
    buffer line = {.pool = out->text.pool}, shortened = {.pool = out->text.pool};
    describe_inputs(&line, r);
    add_fitted(&shortened, buffer_str(&line), REPORT_WIDTH, true);
    put_styled(out, BOLD, buffer_str(&shortened), SIZE_MAX);
    put(out, "\n");
    line.len = shortened.len = 0;
    describe_threads(&line, r);
    const size_t room = REPORT_WIDTH - LABEL_WIDTH;
    const size_t used = add_fitted(&shortened, buffer_str(&line), room, false);
    const short_text more = format_count((int64_t)r->unchosen_threads);
    if (r->unchosen_threads && used + strlen("  ( more: list threads)") + strlen(more.text) <= room)
        buffer_printf(&shortened, "  (%s more: list threads)", more.text);
    else if (r->unchosen_threads && used + strlen("  ( more)") + strlen(more.text) <= room)
        buffer_printf(&shortened, "  (%s more)", more.text);
    put_labelled(out, table_row_count(r->threads) == 1 ? "Thread" : "Threads", NULL, &shortened);
    if (r->range && r->rows && buffer_set(&line, str_of(r->range)))
        put_labelled(out, "Range", NULL, &line);
}

static bool is_shown(const grid *g, const cell *row, row_picker *pick, const char **style)
{
    *style = NULL;
    return !grid_sets_apart(g, row) && (!pick || pick(g->table, row, style));
}

static void measure(grid *g, row_picker *pick, buffer *scratch)
{
    const char *style;
    for (size_t i = 0; i < g->columns.count; i++)
        g->columns.items[i].width =
            max_size(g->columns.items[i].width, utf8_width(g->columns.items[i].title));
    table_cursor cursor = table_open_first(g->table, g->most_rows);
    for (const cell *row; (row = table_next(&cursor));) {
        for (size_t i = 0; i < g->columns.count && is_shown(g, row, pick, &style); i++) {
            grid_column *c = &g->columns.items[i];
            const size_t widest = i + 1 < g->columns.count ? WIDEST_INNER_TEXT : WIDEST_LAST_TEXT;
            scratch->len = 0;
            c->width =
                max_size(c->width, add_fitted(scratch, str_first(grid_text(g, c, row), 4 * widest),
                                              widest, false));
        }
    }
}

static void squeeze(grid *g, size_t width)
{
    for (;;) {
        size_t total = 0;
        grid_column *widest = NULL;
        for (grid_column *c = g->columns.items; c && c < g->columns.items + g->columns.count; c++) {
            total += GAP + c->width;
            if (!c->is_number && c->width > NARROWEST_TEXT &&
                (!widest || c->width >= widest->width))
                widest = c;
        }
        if (total <= width || !widest)
            return;
        widest->width--;
    }
}

/* Spaces are owed, not written, so that no line ends in them. */
static void put_cell(output *out, const grid_column *c, str text, const char *style, size_t *owed,
                     buffer *scratch)
{
    scratch->len = 0;
    const size_t padding =
        c->width -
        min_size(c->width, add_fitted(scratch, text, c->width, c->keep_end || text.ptr[0] == '/'));
    *owed += GAP + (c->is_number ? padding : 0);
    if (scratch->len) {
        putf(out, "%*s", (int)*owed, "");
        put_styled(out, style, buffer_str(scratch), SIZE_MAX);
        *owed = 0;
    }
    *owed += c->is_number ? 0 : padding;
}

void put_grid(output *out, grid *g, size_t width, row_picker *pick)
{
    buffer scratch = {.pool = out->text.pool};
    measure(g, pick, &scratch);
    if (width)
        squeeze(g, width);
    size_t owed = 0;
    for (size_t i = 0; i < g->columns.count; i++)
        put_cell(out, &g->columns.items[i], g->columns.items[i].title, DIM, &owed, &scratch);
    put(out, "\n");
    table_cursor cursor = table_open_first(g->table, g->most_rows);
    const char *style;
    for (const cell *row; output_flow(out) && (row = table_next(&cursor));) {
        if (!is_shown(g, row, pick, &style))
            continue;
        owed = 0;
        for (size_t i = 0; i < g->columns.count; i++) {
            const grid_column *c = &g->columns.items[i];
            put_cell(out, c, grid_text(g, c, row),
                     c->content == SHOW_SOURCE ? CYAN
                     : i == 0                  ? style
                                               : NULL,
                     &owed, &scratch);
        }
        put(out, "\n");
    }
    table_close(&cursor);
}

void put_omissions(output *out, const grid *g)
{
    buffer line = {.pool = out->text.pool};
    describe_omissions(&line, g);
    if (line.len) {
        put(out, "  ");
        put_styled(out, DIM, buffer_str(&line), SIZE_MAX);
        put(out, "\n");
    }
}

void render_text(output *out, const result *r)
{
    buffer line = {.pool = out->text.pool};
    grid g;
    put_heading(out, r);
    put(out, "\n");
    if (table_row_count(r->rows) == 0) {
        describe_no_rows(&line, r);
        putf(out, "%s\n", buffer_str(&line).ptr);
    } else if (grid_init(&g, line.pool, r->rows, r, (grid_choice){result_name_title(r)})) {
        put_grid(out, &g, out->width, NULL);
        put_omissions(out, &g);
    }
}
