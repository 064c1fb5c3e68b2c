#include "render/text.h"

#include "base/utf8.h"
#include "render/cells.h"
#include "render/formats.h"
#include "render/heading.h"

/* A text that is wider than its column can be moves the rest of its own row, and no other. */
enum { GAP = 2, NARROWEST_TEXT = 16, WIDEST_INNER_COLUMN = 72 };

/* A last column that cannot be cut takes no more than this from the others, and then runs over. */
enum { WIDEST_CLAIM = 40 };

size_t put_styled(output *out, const char *style, str text, size_t width)
{
    const bool colored = out->color && style && text.len;
    if (colored)
        putf(out, "\x1b[%sm", style);
    const size_t used = add_fitted(&out->text, text, width, false);
    put(out, colored ? "\x1b[0m" : "");
    return used;
}

void put_labelled(output *out, const char *label, const char *style, buffer *text)
{
    putf(out, "%*s", (int)(LABEL_WIDTH - put_styled(out, BOLD, str_of(label), LABEL_WIDTH)), "");
    put_styled(out, style, buffer_str(text), SIZE_MAX);
    put(out, "\n");
    text->len = 0;
}

static void put_threads(output *out, const result *r, buffer *scratch)
{
    const size_t room = text_room(out);
    buffer line = {.pool = out->text.pool};
    describe_threads(scratch, r);
    const size_t used = add_fitted(&line, buffer_str(scratch), WIDEST_TEXT, false);
    const short_text more = format_count((int64_t)r->unchosen_threads);
    if (r->unchosen_threads && used + strlen("  ( more: list threads)") + strlen(more.text) <= room)
        buffer_printf(&line, "  (%s more: list threads)", more.text);
    else if (r->unchosen_threads && used + strlen("  ( more)") + strlen(more.text) <= room)
        buffer_printf(&line, "  (%s more)", more.text);
    put_labelled(out, table_row_count(r->threads) == 1 ? "Thread" : "Threads", NULL, &line);
}

/* A long path has its line to itself. Returns how many lines they took. */
static size_t put_inputs(output *out, const result *r, buffer *line)
{
    describe_input_name(line, r);
    const size_t used = put_styled(out, BOLD, buffer_str(line), SIZE_MAX) + strlen("   ");
    line->len = 0;
    describe_input_contents(line, r);
    const bool fits = used + utf8_width(buffer_str(line)) <= LABEL_WIDTH + text_room(out);
    putf(out, "%s%*s", fits ? "" : "\n", fits ? 3 : LABEL_WIDTH, "");
    put_styled(out, BOLD, buffer_str(line), SIZE_MAX);
    put(out, "\n");
    line->len = 0;
    return fits ? 1 : 2;
}

size_t put_heading(output *out, const result *r)
{
    buffer line = {.pool = out->text.pool};
    const size_t lines = put_inputs(out, r, &line) + 1;
    put_threads(out, r, &line);
    if (!r->range || !r->rows || !buffer_set(&line, str_of(r->range)))
        return lines;
    put_labelled(out, "Range", NULL, &line);
    return lines + 1;
}

static bool is_shown(const grid *g, const cell *row, row_picker *pick, const char **style)
{
    *style = NULL;
    return !grid_sets_apart(g, row) &&
           (pick ? pick(g->table, row, style) : !grid_row_is_unnamed_work(g, row));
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
            const size_t widest = i + 1 < g->columns.count ? WIDEST_INNER_COLUMN : WIDEST_TEXT;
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
            const bool runs_over = c == &VEC_LAST(g->columns) && !c->may_be_cut;
            total += GAP + (runs_over ? min_size(c->width, WIDEST_CLAIM) : c->width);
            if (c->may_be_cut && c->width > NARROWEST_TEXT &&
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
    const size_t widest = out->width && c->may_be_cut ? c->width : WIDEST_TEXT;
    const size_t used = add_fitted(scratch, text, widest, c->keep_end || text.ptr[0] == '/');
    const size_t padding = c->width - min_size(c->width, used);
    *owed += GAP + (c->is_number ? padding : 0);
    if (scratch->len) {
        putf(out, "%*s", (int)*owed, "");
        put_styled(out, style, buffer_str(scratch), SIZE_MAX);
        *owed = 0;
    }
    *owed += c->is_number ? 0 : padding;
}

/* The rest are in the share. */
enum { MOST_NAMED_WRAPPERS = 3 };

static void put_unnamed_work(output *out, const grid *g, buffer *line)
{
    table *t = g->table;
    int64_t time = 0, count = 0;
    line->len = 0;
    table_cursor c = table_open_first(t, g->most_rows);
    for (const cell *row; (row = table_next(&c));) {
        const int64_t self = role_number(t, row, ROLE_SELF);
        if (self <= 0 || !grid_row_is_unnamed_work(g, row))
            continue;
        time = sum_capped(time, self);
        if (count++ < MOST_NAMED_WRAPPERS)
            buffer_printf(line, "%s%s %s", line->len ? ", " : "", role_text(t, row, ROLE_NAME).ptr,
                          grid_format_self(g, self).text);
    }
    if (count == 0)
        return;
    buffer_add_str(line, count > MOST_NAMED_WRAPPERS ? STR(" and more") : STR(""));
    if (t->whole > 0)
        buffer_printf(line, " (%s)", format_percent(time, t->whole).text);
    buffer_add_str(line, STR(": unnamed work"));
    put(out, "  ");
    put_styled(out, DIM, buffer_str(line), SIZE_MAX);
    put(out, "\n");
}

void put_grid(output *out, grid *g, size_t width, row_picker *pick)
{
    buffer scratch = {.pool = out->text.pool};
    measure(g, pick, &scratch);
    if (width && out->width)
        squeeze(g, min_size(width, out->width));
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
    if (!pick && g->ranks_samples)
        put_unnamed_work(out, g, &scratch);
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

/* Text shows no notes, but this one says what the rows are. */
static void put_note_on_rows(output *out, const result *r)
{
    const warning_info *guessed = warning_describe(WARN_TASKS_GUESSED);
    table_cursor c = table_open(r->warnings);
    const cell *row = table_next(&c);
    while (row && !str_is(text_of(row[WARNING_CODE]), guessed->code))
        row = table_next(&c);
    table_close(&c);
    if (!row)
        return;
    put(out, "  ");
    put_styled(out, DIM, str_of(guessed->message), SIZE_MAX);
    put(out, "\n");
}

void render_text(output *out, const result *r)
{
    buffer line = {.pool = out->text.pool};
    grid g;
    put_heading(out, r);
    put(out, "\n");
    if (table_row_count(r->rows) == 0) {
        describe_no_rows(&line, r);
        put_styled(out, NULL, buffer_str(&line), SIZE_MAX);
        put(out, "\n");
    } else if (grid_init(&g, line.pool, r->rows, r, (grid_choice){result_name_title(r)})) {
        put_grid(out, &g, out->width, NULL);
        put_omissions(out, &g);
        put_note_on_rows(out, r);
    }
}
