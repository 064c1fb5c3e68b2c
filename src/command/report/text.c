/* The report as text: one screen, with the ranking between the opening findings and the rest. */
#include "render/text.h"
#include "command/report/report.h"

enum { MOST_LINES = 40, HEADING_LINES = 2, LINES_AROUND_RANKING = 3, FEWEST_RANKED = 3 };

/* The ranking takes the lines that the findings leave, unless -n said how many it should have. */
static void put_ranking(output *out, const result *r, size_t other_lines)
{
    table *t = result_section(r, REPORT_TOP);
    grid g;
    if (!t || !grid_init(&g, out->text.pool, t, r, (grid_choice){r->subject, RANKING_ROLES}))
        return;
    const size_t room =
        MOST_LINES - min_size(other_lines + LINES_AROUND_RANKING, MOST_LINES - FEWEST_RANKED);
    if (!r->rows_were_chosen)
        g.most_rows = g.hides_idle ? room + 1 : room;
    put(out, "\n");
    put_grid(out, &g, REPORT_WIDTH, NULL);
    put(out, "\n");
}

void put_report_text(output *out, const result *r)
{
    const findings *found = &r->findings;
    output below = {.text.pool = out->text.pool, .color = out->color};
    put_heading(out, r);
    size_t lines = HEADING_LINES + put_findings(out, found, 0, found->opening_count);
    lines += put_findings(&below, found, found->opening_count, found->all.count);
    put_ranking(out, r, lines);
    buffer_add_str(&out->text, buffer_str(&below.text));
}
