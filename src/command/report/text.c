/* The report as text: one screen, with the ranking between the opening findings and the rest. */
#include "render/text.h"
#include "command/report/producers/producer_report.h"

enum { MOST_LINES = 44, LINES_AROUND_RANKING = 3, FEWEST_RANKED = 5 };

/* How many of the table's rows it takes to show that many. Those set apart share one line. */
static size_t rows_to_show(const grid *g, size_t most_shown, size_t most_lines)
{
    size_t rows = 0, shown = 0;
    bool has_unnamed_work = false;
    table_cursor c = table_open(g->table);
    for (const cell *row; (row = table_next(&c)); rows++) {
        const bool is_unnamed = grid_row_is_unnamed_work(g, row);
        has_unnamed_work |= is_unnamed;
        shown += !is_unnamed && !grid_sets_apart(g, row);
        if (shown > most_shown || shown + has_unnamed_work > most_lines)
            break;
    }
    table_close(&c);
    return rows;
}

/* The ranking takes the lines that the findings leave, unless -n said how many it should have. */
static void put_ranking(output *out, const result *r, table *t, size_t other_lines)
{
    grid g;
    if (!table_row_count(t) ||
        !grid_init(&g, out->text.pool, t, r, (grid_choice){r->title, RANKING_ROLES}))
        return;
    const size_t room =
        MOST_LINES - min_size(other_lines + LINES_AROUND_RANKING, MOST_LINES - FEWEST_RANKED);
    const int64_t asked = ((const report *)r->for_layouts)->query->options.rows;
    g.most_rows = !r->rows_were_chosen ? rows_to_show(&g, RANKED_ROWS, room)
                  : asked > 0          ? rows_to_show(&g, (size_t)asked, SIZE_MAX)
                                       : 0;
    put(out, "\n");
    put_grid(out, &g, REPORT_WIDTH, NULL);
    put(out, "\n");
}

/* The findings below the ranking, but for the first `spared` of the minor ones. */
static size_t put_rest(output *below, const report *own, size_t spared)
{
    const findings *all = own->findings;
    size_t lines = 0, from = all->opening_count;
    below->text.len = 0;
    for (size_t i = 0; i < spared; i++) {
        lines += put_findings(below, all, from, own->minor.items[i]);
        from = own->minor.items[i] + 1;
    }
    return lines + put_findings(below, all, from, all->all.count);
}

void put_report_text(output *out, const result *r)
{
    const report *own = r->for_layouts;
    output below = {.text.pool = out->text.pool, .color = out->color, .width = out->width};
    size_t above = put_heading(out, r);
    above += put_findings(out, &r->findings, 0, r->findings.opening_count);
    size_t lines = above + put_rest(&below, own, 0);
    if (own->of_producer && own->of_producer->shown.count) {
        put_producer_text(out, own, MOST_LINES - min_size(lines, MOST_LINES));
        buffer_add_str(&out->text, buffer_str(&below.text));
        return;
    }
    for (size_t spared = 1; spared <= own->minor.count && !r->rows_were_chosen &&
                            lines + LINES_AROUND_RANKING + FEWEST_RANKED > MOST_LINES;
         spared++)
        lines = above + put_rest(&below, own, spared);
    put_ranking(out, r, own->summed[REPORT_RANKING].rows, lines);
    buffer_add_str(&out->text, buffer_str(&below.text));
}
