/* A producer's sections as text and Markdown: each is a title, a command and a table. */
#include "command/report/producers/producer_report.h"
#include "render/cells.h"
#include "render/markdown.h"
#include "render/text.h"

/* Besides its title and its rows, a section has an empty line and the titles of its columns. */
enum { LINES_AROUND_ROWS = 2 };

static grid_choice choice_of(const shown_section *s)
{
    return (grid_choice){.columns = s->section->columns};
}

/* A list in time order keeps its heaviest rows, rather than its first. NULL on failure. */
static table *rows_to_show(pool *p, table *all, size_t most)
{
    if (!all->choice.keep_heaviest || most == 0 || most >= table_row_count(all))
        return all;
    row_choice choice = all->choice;
    choice.limit = most;
    table *fewer =
        table_give(table_create(pool_job(p), all->columns, all->column_count, &choice), p);
    table_cursor c = table_open(all);
    for (const cell *row; fewer && (row = table_next(&c));)
        table_add(fewer, row);
    table_close(&c);
    return fewer;
}

static void put_text_section(output *out, const result *r, const shown_section *s, size_t rows)
{
    grid g;
    table *shown = rows_to_show(out->text.pool, s->rows, rows);
    if (!shown || !grid_init(&g, out->text.pool, shown, r, choice_of(s)))
        return;
    g.most_rows = rows;
    for (size_t i = 0; i < g.columns.count; i++)
        g.columns.items[i].may_be_cut |=
            s->section->names_may_be_cut &&
            s->rows->columns[g.columns.items[i].index].role == ROLE_NAME;
    put(out, "\n");
    put_titled_command(out, s->section->title, s->command);
    put_grid(out, &g, REPORT_WIDTH, NULL);
}

/* Sets how many rows each section shows. The longest loses one at a time; once each is down to one,
 * the last sections get none. */
static void fit_rows(output *scratch, const producer_report *own, size_t *rows, size_t lines)
{
    size_t count = own->shown.count, used = 0;
    for (size_t i = 0; i < count; i++) {
        const shown_section *s = &own->shown.items[i];
        used += LINES_AROUND_ROWS + 1 + put_titled_command(scratch, s->section->title, s->command);
        if (used > lines && i > 0) {
            count = i;
            break;
        }
    }
    used = 0;
    for (size_t i = 0; i < count; i++) {
        const shown_section *s = &own->shown.items[i];
        rows[i] = min_size(max_size(s->section->rows, 1), table_row_count(s->rows));
        used += LINES_AROUND_ROWS + rows[i] +
                put_titled_command(scratch, s->section->title, s->command);
    }
    for (; used > lines; used--) {
        size_t longest = 0;
        for (size_t i = 0; i < count; i++)
            longest = rows[i] >= rows[longest] ? i : longest;
        if (count == 0 || rows[longest] == 1)
            return;
        rows[longest]--;
    }
}

void put_producer_text(output *out, const report *r, size_t lines)
{
    const result *outcome = &r->query->result;
    const producer_report *own = r->of_producer;
    output scratch = {.text.pool = out->text.pool, .width = out->width};
    size_t *rows = POOL_ARRAY(out->text.pool, size_t, own->shown.count + 1);
    if (!rows)
        return;
    if (!outcome->rows_were_chosen)
        fit_rows(&scratch, own, rows, lines - min_size(lines, 1));
    for (size_t i = 0; i < own->shown.count; i++)
        if (rows[i] || outcome->rows_were_chosen)
            put_text_section(out, outcome, &own->shown.items[i], rows[i]);
    put(out, "\n");
}

void put_producer_markdown(output *out, const report *r)
{
    const result *outcome = &r->query->result;
    const producer_report *own = r->of_producer;
    buffer text = {.pool = out->text.pool};
    const char *label = "";
    put_markdown_heading(out, outcome);
    for (size_t i = 0; i < r->findings->all.count; i++) {
        const finding *f = &r->findings->all.items[i];
        label = f->label ? f->label : label;
        if (f->kind && finding_add_text(&text, f))
            put_markdown_fact(out, outcome, label, &text);
    }
    for (size_t i = 0; i < own->shown.count; i++) {
        const shown_section *s = &own->shown.items[i];
        put_markdown_titled_command(out, outcome, s->section->title, s->command);
        put_markdown_grid(out, outcome, s->rows, choice_of(s), own->shown.count - 1 - i);
    }
}
