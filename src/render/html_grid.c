#include "render/html_grid.h"

#include <inttypes.h>

#include "render/cells.h"
#include "render/labels.h"

enum { LONGEST_CELL = 64 };

static bool shows_text(const grid *g, const grid_column *c)
{
    return column_holds_text(&g->table->columns[c->index]);
}

/* A row is named by its function, else by its name, else by its last text. */
static size_t naming_column(const grid *g)
{
    size_t found = 0;
    int best = 0;
    for (size_t i = 0; i < g->columns.count; i++) {
        const column_role role = g->table->columns[g->columns.items[i].index].role;
        const int rank = role == ROLE_FUNCTION ? 3
                         : role == ROLE_NAME   ? 2
                                               : shows_text(g, &g->columns.items[i]);
        if (rank >= best) {
            best = rank;
            found = i;
        }
    }
    return found;
}

bool grid_labels_init(grid_labels *l, draft *d, grid *g, size_t most)
{
    const size_t rows = min_size(most, table_row_count(g->table)), cells = rows * g->columns.count;
    *l = (grid_labels){d,
                       g,
                       rows,
                       POOL_ARRAY(d->pool, str, cells + 1),
                       POOL_ARRAY(d->pool, str, cells + 1),
                       naming_column(g)};
    if (!l->texts || !l->labels)
        return false;
    buffer scratch = {.pool = d->pool};
    table_cursor c = table_open_first(g->table, most);
    size_t place = 0;
    for (const cell *row; (row = table_next(&c)); place++) {
        for (size_t i = 0; i < g->columns.count; i++) {
            const grid_column *own = &g->columns.items[i];
            const str text =
                cell_is_null(row[own->index]) && own->content != SHOW_SOURCE
                    ? STR("")
                    : abridged(&scratch, grid_text(g, own, row), 2 * (size_t)WIDEST_TEXT);
            l->texts[i * rows + place] = (str){pool_copy(d->pool, text), text.len};
        }
    }
    for (size_t i = 0; i < g->columns.count && !job_failed(pool_job(d->pool)); i++)
        cut_to_labels(d->pool, l->texts + i * rows, l->labels + i * rows, rows, LONGEST_CELL);
    return !job_failed(pool_job(d->pool));
}

/* Leaves the tag open. */
static void put_cell_start(output *out, const grid *g, const grid_column *c, const cell *row)
{
    const int64_t number = row[c->index].number;
    put(out, c->is_number ? "<td align=\"right\"" : "<td");
    if (c->content == SHOW_SOURCE)
        put(out, " class=\"dim\"");
    else if (g->table->columns[c->index].role == ROLE_DELTA && number)
        put(out, number > 0 ? " class=\"grew\"" : " class=\"shrank\"");
}

void put_html_cells(const grid_labels *l, size_t place, const cell *row, uint32_t link)
{
    output *out = &l->draft->out;
    const grid *g = l->grid;
    for (size_t i = 0; i < g->columns.count; i++) {
        const grid_column *c = &g->columns.items[i];
        const str text = l->texts[i * l->rows + place], label = l->labels[i * l->rows + place];
        put_cell_start(out, g, c, row);
        /* For the script to sort by. */
        if (!shows_text(g, c) && g->table->columns[c->index].type != COLUMN_REAL &&
            !cell_is_null(row[c->index]))
            putf(out, " data-value=\"%" PRId64 "\"", row[c->index].number);
        if (i == l->linked && link != NO_ID)
            putf(out, " data-link=\"%u\"", link);
        if (!str_equal(text, label)) {
            put(out, " title=\"");
            put_html_text(out, text);
            put(out, "\"");
        }
        put(out, ">");
        put_html_text(out, label);
        put(out, "</td>");
    }
}

void put_html_titles(output *out, const grid *g)
{
    for (size_t i = 0; i < g->columns.count; i++) {
        putf(out, "<th align=\"%s\">", g->columns.items[i].is_number ? "right" : "left");
        /* "new" and "gone" speak for themselves. */
        if (g->table->columns[g->columns.items[i].index].role != ROLE_CHANGE)
            put_html_text(out, g->columns.items[i].title);
        put(out, "</th>");
    }
}

static void put_table_start(output *out, const grid *g)
{
    put(out, "<table>\n<thead><tr>");
    put_html_titles(out, g);
    put(out, "</tr></thead>\n<tbody>\n");
}

static void put_row_start(output *out, const table *t, const cell *row)
{
    put(out, role_number(t, row, ROLE_NOISE) == 1 ? "<tr class=\"noise\">" : "<tr>");
}

void put_html_list_title(draft *d, const char *title, const table *t)
{
    const uint64_t shown = min_size(table_row_count(t), draft_allows(d, STATIC_ROWS));
    putf(&d->out, "<h2>%s <span class=\"dim\">%s", title, format_count((int64_t)shown).text);
    if (shown < t->offered)
        putf(&d->out, " of %s", format_count((int64_t)t->offered).text);
    putf(&d->out, " row%s</span></h2>\n", t->offered == 1 ? "" : "s");
}

void put_section_start(draft *d, const char *title, const table *t, str command)
{
    put(&d->out, "<section class=\"list\">\n");
    put_html_list_title(d, title, t);
    put(&d->out, "<p class=\"dim\"><code>");
    add_markup_text(&d->out.text, command);
    put(&d->out, "</code></p>\n");
}

void put_short_grid(draft *d, grid *g, const row_linker *linker)
{
    output *out = &d->out;
    table *t = g->table;
    grid_labels labels;
    if (!grid_labels_init(&labels, d, g, draft_allows(d, STATIC_ROWS)))
        return;
    put(out, "<div class=\"scroll\">\n");
    put_table_start(out, g);
    size_t place = 0;
    table_cursor c = table_open_first(t, labels.rows);
    for (const cell *row; (row = table_next(&c)); place++) {
        if (grid_sets_apart(g, row))
            continue;
        put_row_start(out, t, row);
        put_html_cells(&labels, place, row,
                       linker ? linker->link_of(d, t, row, linker->state) : NO_ID);
        put(out, "</tr>\n");
    }
    put(out, "</tbody>\n</table>\n");
    if (place < t->offered)
        putf(out, "<p class=\"dim\">Pruned: %s more.</p>\n",
             format_count((int64_t)(t->offered - place)).text);
    put(out, "</div>\n");
}

void put_whole_grid(output *out, grid *g)
{
    put_table_start(out, g);
    table_cursor c = table_open(g->table);
    for (const cell *row; output_flow(out) && (row = table_next(&c));) {
        if (grid_sets_apart(g, row))
            continue;
        put_row_start(out, g->table, row);
        for (const grid_column *own = g->columns.items; own < g->columns.items + g->columns.count;
             own++) {
            str text = grid_text(g, own, row);
            put_cell_start(out, g, own, row);
            put(out, ">");
            for (; own->content == SHOW_INDENTED && str_starts(text, " "); text = str_from(text, 1))
                put(out, "&ensp;");
            add_markup_text(&out->text, text);
            put(out, "</td>");
        }
        put(out, "</tr>\n");
    }
    table_close(&c);
    put(out, "</tbody>\n</table>\n");
    buffer note = {.pool = out->text.pool};
    describe_omissions(&note, g);
    if (note.len)
        putf(out, "<p class=\"dim\">%s</p>\n", note.bytes);
}
