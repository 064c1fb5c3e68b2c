/* The report as HTML, as it stands before the script has run. */
#include "command/report/html_panels.h"
#include "command/report/producers/producer_report.h"
#include "render/heading.h"
#include "render/html_data.h"

enum { MOST_FRAMES = 16384 };

static bool read_graph(draft *d, flame *f, size_t most)
{
    return flame_init(f, d->pool, false) &&
           flame_read_table(f, FLAME_NEW, result_section(d->result, REPORT_HTML_TREE), 1) &&
           flame_arrange(f, true, draft_allows(d, most));
}

static void put_list(draft *d, report_section which, const char *title, uint64_t columns)
{
    table *t = result_section(d->result, (int)which);
    grid g;
    if (!t || !table_row_count(t) ||
        !grid_init(&g, d->pool, t, d->result, (grid_choice){.columns = columns}))
        return;
    putf(&d->out, "<section class=\"list\">\n<h2>%s</h2>\n<div class=\"scroll\">\n", title);
    put_html_grid(&d->out, &g, draft_allows(d, STATIC_ROWS));
    put(&d->out, "</div>\n</section>\n");
}

static void put_lists(draft *d)
{
    put(&d->out, "<div class=\"lists\">\n");
    put_list(d, REPORT_HTML_TASKS, "Longest tasks",
             GRID_BIT(TASK_ID) | GRID_BIT(TASK_START) | GRID_BIT(TASK_DUR) |
                 GRID_BIT(TASK_TRIGGER) | GRID_BIT(TASK_FUNCTION) | GRID_BIT(TASK_PATH));
    put_list(d, REPORT_HTML_INPUTS, "Slowest inputs", 0);
    put_list(d, REPORT_HTML_TIMINGS, "Timings", 0);
    put_list(d, REPORT_THREADS, "Busiest threads",
             GRID_BIT(THREAD_PID) | GRID_BIT(THREAD_TID) | GRID_BIT(THREAD_BUSY) |
                 GRID_BIT(THREAD_CPU) | GRID_BIT(THREAD_PROCESS) | GRID_BIT(THREAD_NAME) |
                 GRID_BIT(THREAD_PATH));
    put(&d->out, "</div>\n");
}

static void put_data(draft *d)
{
    const result *r = d->result;
    flame graph;
    if (!read_graph(d, &graph, MOST_FRAMES))
        return;
    put_html_data(d, &(html_data){.graph = &graph,
                                  .functions = result_section(r, REPORT_HTML_TOP),
                                  .threads = html_panels_section(r, TABLE_OF_THREADS),
                                  .buckets = html_panels_section(r, TABLE_OF_BUCKETS),
                                  .events = html_panels_section(r, TABLE_OF_EVENTS),
                                  .omitted = html_panels_section(r, TABLE_OF_OMITTED),
                                  .panels = html_panels_section(r, TABLE_OF_PANELS),
                                  .panel_rows = html_panels_section(r, TABLE_OF_PANEL_ROWS)});
}

static void draft_report(draft *d)
{
    const result *r = d->result;
    const report *own = r->for_layouts;
    output *out = &d->out;
    buffer title = {.pool = d->pool}, subtitle = {.pool = d->pool};
    describe_input_name(&title, r);
    describe_input_contents(&subtitle, r);
    flame still;
    grid top;
    if (!read_graph(d, &still, STATIC_FRAMES) ||
        !grid_init(&top, d->pool, result_section(r, REPORT_HTML_TOP), r,
                   (grid_choice){r->subject, RANKING_ROLES}))
        return;
    put_html_start(out, r, buffer_str(&title), buffer_str(&subtitle));
    put_html_warnings(out, r);
    put_html_findings(out, r);
    if (own->of_producer)
        put_producer_html(d, own);
    put(out, "<section id=\"explorer\">\n");
    put_static_graph(d, &still);
    put(out, "</section>\n<section id=\"ranking\">\n<div id=\"table\" class=\"scroll\">\n");
    put_html_grid(out, &top, draft_allows(d, STATIC_ROWS));
    put(out, "</div>\n</section>\n");
    if (!own->of_producer)
        put_lists(d);
    put_data(d);
}

void put_report_html(output *out, const result *r)
{
    put_html_within_limit(out, r, draft_report);
}
