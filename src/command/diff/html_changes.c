/* The table of a diff as HTML, where each change stands beside the verdict on it. */
#include <inttypes.h>

#include "command/diff/html_parts.h"
#include "command/diff/layouts.h"
#include "command/diff/noise.h"
#include "names/url.h"
#include "render/cells.h"
#include "render/heading.h"
#include "render/html_grid.h"
#include "runs/sections.h"

enum { MOST_ROWS = 500 };

static cell compared(const table *t, const cell *row, compared_column which)
{
    return row[compared_index(t, which)];
}

/* Waiting more or less is no change in the code. */
static bool is_idle(const table *t, const cell *row)
{
    return str_is(role_text(t, row, ROLE_NAME), IDLE_NAME);
}

/* A slice with a subject has its own name as the URL, unless it is Bazel's. */
static bool is_in_row(call_frame frame, const char *ranked_by, str name)
{
    if (!frame.url.len)
        return str_equal(frame.name, name) ||
               (str_is(name, NATIVE_NAME) && !names_a_state(frame.name));
    if (strcmp(ranked_by, top_events.name) == 0 && str_equal(frame.name, name))
        return true;
    return str_equal(strcmp(ranked_by, top_packages.name) == 0 ? url_package(frame.url) : frame.url,
                     name);
}

/* The rows of other rankings, such as threads, are no set of frames. */
static uint32_t link_of(draft *d, const flame *graph, const cell *row)
{
    const table *t = d->result->rows;
    const char *by = d->result->title;
    if (strcmp(by, top_functions.name) == 0)
        return html_link_to_frame(&d->links, table_frame(t, row));
    if (strcmp(by, top_files.name) != 0 && strcmp(by, top_packages.name) != 0 &&
        strcmp(by, top_events.name) != 0)
        return NO_ID;
    const uint32_t link = html_link_add(&d->links, NO_LINK);
    for (uint32_t id = FLAME_ROOT + 1; id < dict_count(&graph->frames); id++) {
        const call_frame frame = frame_from_key(dict_get(&graph->frames, id));
        if (is_in_row(frame, by, role_text(t, row, ROLE_NAME)))
            html_link_add_frame(&d->links, link, frame);
    }
    return link;
}

static void put_amount(draft *d, const table *t, const cell *row, compared_column which,
                       const char *style)
{
    const cell amount = compared(t, row, which);
    putf(&d->out, "<td align=\"right\" class=\"%s\"", style);
    if (!cell_is_null(amount))
        putf(&d->out, " data-value=\"%" PRId64 "\"", amount.number);
    put(&d->out, ">");
    add_readable_cell(&d->out.text, &t->columns[compared_index(t, which)], amount);
    put(&d->out, "</td>");
}

static void put_change(draft *d, const table *t, const cell *row, compared_column delta,
                       compared_column noise)
{
    const change_verdict verdict = verdict_of(compared(t, row, noise));
    const int64_t amount = compared(t, row, delta).number;
    put_amount(d, t, row, delta, style_of_change(verdict, amount > 0));
    if (diff_was_tested(d->result))
        putf(&d->out, "<td class=\"verdict %s\">%s</td>", style_of_change(verdict, amount > 0),
             amount ? verdict_in_a_word(verdict) : "");
}

static const char *title_of_verdicts(const result *r)
{
    return diff_was_tested(r) ? "<th align=\"left\">verdict</th>" : "";
}

/* These end the head of a table. */
static void put_titles_of_totals(draft *d, const char *title, const grid *keys)
{
    putf(&d->out,
         "<th align=\"right\">%s</th>%s<th align=\"right\" class=\"of-total\">base</th>"
         "<th align=\"right\" class=\"of-total\">new</th>",
         title, title_of_verdicts(d->result));
    put_html_titles(&d->out, keys);
    put(&d->out, "</tr></thead>\n<tbody>\n");
}

static void put_titles(draft *d, const grid *keys)
{
    const result *r = d->result;
    const bool sizes = compares_sizes(r->rows);
    const char *verdict = title_of_verdicts(r);
    const char *spread = "<th align=\"right\" class=\"spread\">spread</th>";
    put(&d->out, "<table>\n<thead><tr>");
    putf(&d->out,
         "<th align=\"right\">%s</th>%s<th align=\"right\">base</th>%s"
         "<th align=\"right\">new</th>%s",
         sizes                 ? "bytes"
         : compares_timings(r) ? "change"
                               : "self",
         verdict, r->base_runs.runs > 1 ? spread : "", r->runs.runs > 1 ? spread : "");
    put_titles_of_totals(d, sizes ? "count" : "total", keys);
}

static void put_totals(draft *d, const table *t, const cell *row)
{
    put_change(d, t, row, COMPARED_DELTA_TOTAL, COMPARED_TOTAL_NOISE);
    put_amount(d, t, row, COMPARED_BASE_TOTAL, "of-total");
    put_amount(d, t, row, COMPARED_NEW_TOTAL, "of-total");
}

static void put_amounts(draft *d, const cell *row)
{
    const table *t = d->result->rows;
    const result *r = d->result;
    put_change(d, t, row, COMPARED_DELTA_SELF, COMPARED_NOISE);
    put_amount(d, t, row, COMPARED_BASE_SELF, "");
    if (r->base_runs.runs > 1)
        put_amount(d, t, row, COMPARED_BASE_SPREAD, "dim spread");
    put_amount(d, t, row, COMPARED_NEW_SELF, "");
    if (r->runs.runs > 1)
        put_amount(d, t, row, COMPARED_NEW_SPREAD, "dim spread");
    put_totals(d, t, row);
}

void put_html_changes(draft *d, const flame *graph)
{
    const result *r = d->result;
    output *out = &d->out;
    grid keys;
    grid_labels labels;
    if (!grid_init(&keys, d->pool, r->rows, r,
                   (grid_choice){r->title, COMPARED_KEY_ROLES | GRID_BIT(ROLE_CHANGE)}) ||
        !grid_labels_init(&labels, d, &keys, draft_allows(d, MOST_ROWS)))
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
    const uint64_t left = r->rows->offered - labels.rows;
    size_t place = 0;
    table_cursor c = table_open_first(r->rows, labels.rows);
    for (const cell *row; (row = table_next(&c)); place++) {
        if (is_idle(r->rows, row))
            continue;
        put(out, "<tr>");
        put_amounts(d, row);
        put_html_cells(&labels, place, row, link_of(d, graph, row));
        put(out, "</tr>\n");
    }
    put(out, "</tbody>\n</table>\n");
    if (left)
        putf(out, "<p class=\"dim\">Pruned: %s more.</p>\n", format_count((int64_t)left).text);
    put(out, "</div>\n</section>\n");
}

static void put_section(draft *d, table *rows, size_t index)
{
    output *out = &d->out;
    buffer line = {.pool = d->pool};
    grid keys;
    grid_labels labels;
    const grid_choice choice = {section_grid_choice(rows, index).subject,
                                COMPARED_KEY_ROLES | GRID_BIT(ROLE_CHANGE)};
    if (!grid_init(&keys, d->pool, rows, d->result, choice) ||
        !grid_labels_init(&labels, d, &keys, draft_allows(d, STATIC_ROWS)))
        return;
    describe_section_command(&line, d->result, index);
    put_section_start(d, build_sections[index].title, rows, buffer_str(&line));
    put(out, "<div class=\"scroll\">\n<table>\n<thead><tr>");
    put_titles_of_totals(d, "change", &keys);
    size_t place = 0;
    table_cursor c = table_open_first(rows, labels.rows);
    for (const cell *row; (row = table_next(&c)); place++) {
        put(out, "<tr>");
        put_totals(d, rows, row);
        put_html_cells(&labels, place, row, NO_ID);
        put(out, "</tr>\n");
    }
    put(out, "</tbody>\n</table>\n</div>\n</section>\n");
}

void put_changes_of_build(draft *d)
{
    put(&d->out, "<div class=\"lists sections\">\n");
    for (size_t i = 0; i < BUILD_SECTIONS; i++)
        if (result_section(d->result, DIFF_SECTIONS + (int)i))
            put_section(d, result_section(d->result, DIFF_SECTIONS + (int)i), i);
    put(&d->out, "</div>\n");
}
