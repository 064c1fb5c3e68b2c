/* The table of a diff as HTML, where each change stands beside the verdict on it. */
#include <inttypes.h>

#include "command/diff/html_parts.h"
#include "command/diff/layouts.h"
#include "command/diff/noise.h"
#include "render/cells.h"
#include "render/heading.h"

enum { MOST_ROWS = 500 };

static cell compared(const table *t, const cell *row, compared_column which)
{
    return row[compared_index(t, which)];
}

static change_verdict verdict_of(cell noise)
{
    return cell_is_null(noise) ? CHANGE_UNTESTED : noise.number ? CHANGE_IS_NOISE : CHANGE_IS_REAL;
}

/* Waiting more or less is no change in the code. */
static bool is_idle(const table *t, const cell *row)
{
    return str_is(role_text(t, row, ROLE_NAME), IDLE_NAME);
}

table *verdicts_on_rows(draft *d, bool of_slices)
{
    table *t = d->result->rows;
    column columns[VERDICT_COLUMNS] = {[VERDICT_ON_SELF] = {"on_self", COLUMN_INTEGER},
                                       [VERDICT_ON_TOTAL] = {"on_total", COLUMN_INTEGER}};
    memcpy(columns, tree_columns, sizeof tree_columns);
    table *out =
        table_give(table_create(pool_job(d->pool), columns, VERDICT_COLUMNS, NULL), d->pool);
    table_cursor c = out ? table_open(t) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));) {
        cell copy[VERDICT_COLUMNS];
        for (size_t i = 0; i < NATIVE_TREE_COLUMN_COUNT; i++)
            copy[i] = columns[i].role == ROLE_SAMPLES && !of_slices
                          ? cell_number(0)
                          : role_cell(t, row, columns[i].role);
        copy[VERDICT_ON_SELF] = cell_number(verdict_of(compared(t, row, COMPARED_NOISE)));
        copy[VERDICT_ON_TOTAL] = cell_number(verdict_of(compared(t, row, COMPARED_TOTAL_NOISE)));
        if (!is_idle(t, row))
            table_add(out, copy);
    }
    return out;
}

static void put_amount(draft *d, const cell *row, compared_column which, const char *style)
{
    const table *t = d->result->rows;
    const cell amount = compared(t, row, which);
    putf(&d->out, "<td align=\"right\" class=\"%s\"", style);
    if (!cell_is_null(amount))
        putf(&d->out, " data-value=\"%" PRId64 "\"", amount.number);
    put(&d->out, ">");
    add_readable_cell(&d->out.text, &t->columns[compared_index(t, which)], amount);
    put(&d->out, "</td>");
}

static void put_change(draft *d, const cell *row, compared_column delta, compared_column noise)
{
    const table *t = d->result->rows;
    const change_verdict verdict = verdict_of(compared(t, row, noise));
    const int64_t amount = compared(t, row, delta).number;
    put_amount(d, row, delta, style_of_change(verdict, amount > 0));
    if (diff_was_tested(d->result))
        putf(&d->out, "<td class=\"%s\">%s</td>", style_of_change(verdict, amount > 0),
             amount ? verdict_in_a_word(verdict) : "");
}

static void put_titles(draft *d, const grid *keys)
{
    const result *r = d->result;
    const bool sizes = compares_sizes(r->rows);
    const char *verdict = diff_was_tested(r) ? "<th align=\"left\">verdict</th>" : "";
    const char *spread = "<th align=\"right\">spread</th>";
    put(&d->out, "<table>\n<thead><tr>");
    putf(&d->out,
         "<th align=\"right\">%s</th>%s<th align=\"right\">base</th>%s"
         "<th align=\"right\">new</th>%s",
         sizes                 ? "bytes"
         : compares_timings(r) ? "change"
                               : "self",
         verdict, r->base_runs.runs > 1 ? spread : "", r->runs.runs > 1 ? spread : "");
    putf(&d->out,
         "<th align=\"right\">%s</th>%s<th align=\"right\">base</th>"
         "<th align=\"right\">new</th>",
         sizes ? "count" : "total", verdict);
    for (size_t i = 0; i < keys->columns.count; i++) {
        const grid_column *c = &keys->columns.items[i];
        putf(&d->out, "<th align=\"left\"%s>",
             r->rows->columns[c->index].role == ROLE_NAME ? " class=\"name\"" : "");
        put_html_text(&d->out, c->title);
        put(&d->out, "</th>");
    }
    put(&d->out, "</tr></thead>\n<tbody>\n");
}

static void put_row(draft *d, grid *keys, const cell *row)
{
    const result *r = d->result;
    put(&d->out, "<tr>");
    put_change(d, row, COMPARED_DELTA_SELF, COMPARED_NOISE);
    put_amount(d, row, COMPARED_BASE_SELF, "");
    if (r->base_runs.runs > 1)
        put_amount(d, row, COMPARED_BASE_SPREAD, "dim");
    put_amount(d, row, COMPARED_NEW_SELF, "");
    if (r->runs.runs > 1)
        put_amount(d, row, COMPARED_NEW_SPREAD, "dim");
    put_change(d, row, COMPARED_DELTA_TOTAL, COMPARED_TOTAL_NOISE);
    put_amount(d, row, COMPARED_BASE_TOTAL, "");
    put_amount(d, row, COMPARED_NEW_TOTAL, "");
    for (size_t i = 0; i < keys->columns.count; i++) {
        const grid_column *c = &keys->columns.items[i];
        put(&d->out, c->content == SHOW_SOURCE ? "<td class=\"dim\">" : "<td>");
        put_html_text(&d->out, grid_text(keys, c, row));
        put(&d->out, "</td>");
    }
    put(&d->out, "</tr>\n");
}

void put_html_changes(draft *d)
{
    const result *r = d->result;
    output *out = &d->out;
    grid keys;
    if (!grid_init(&keys, d->pool, r->rows, r,
                   (grid_choice){r->title, COMPARED_KEY_ROLES | GRID_BIT(ROLE_CHANGE)}))
        return;
    put(out,
        "<section class=\"list\" id=\"changes\">\n<h2>Largest changes</h2>\n<p class=\"dim\">");
    if (r->nothing_found) {
        buffer line = {.pool = d->pool};
        describe_no_rows(&line, r);
        put_html_text(out, buffer_str(&line));
        put(out, "</p>\n</section>\n");
        return;
    }
    if (r->runs.runs > 1 || r->base_runs.runs > 1)
        put(out, "Medians over the runs. The spread is from the least of them to the most. ");
    put(out, diff_was_tested(r) ? "A change marked as noise could be chance."
                                : "These are untested, so any of them may be noise.");
    put(out, "</p>\n<div class=\"scroll\">\n");
    put_titles(d, &keys);
    uint64_t left = r->rows->offered;
    table_cursor c = table_open_first(r->rows, draft_allows(d, MOST_ROWS));
    for (const cell *row; (row = table_next(&c)); left--)
        if (!is_idle(r->rows, row))
            put_row(d, &keys, row);
    put(out, "</tbody>\n</table>\n");
    if (left)
        putf(out, "<p class=\"dim\">Pruned: %s more.</p>\n", format_count((int64_t)left).text);
    put(out, "</div>\n</section>\n");
}
