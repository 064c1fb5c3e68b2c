/* The report as HTML, as it stands before the script has run. */
#include "analysis/timings.h"
#include "command/report/html_panels.h"
#include "command/report/html_sections.h"
#include "command/report/producers/producer_report.h"
#include "command/report/row_function.h"
#include "render/heading.h"
#include "render/html_grid.h"

enum { MOST_FRAMES = 16384, FUNCTIONS_OF_REPORT = 1000 };

static const html_panels *panels_of(const draft *d)
{
    return ((const report *)d->result->for_layouts)->query->state;
}

static table *ranking_of(const draft *d)
{
    const summed_question *of_build = panels_of(d)->ranking;
    return of_build ? of_build->rows : result_section(d->result, REPORT_HTML_TOP);
}

static bool read_graph(draft *d, flame *f, size_t most)
{
    const summed_question *of_build = panels_of(d)->tree;
    table *tree = of_build ? of_build->rows : result_section(d->result, REPORT_HTML_TREE);
    return flame_init(f, d->pool, false) && (!tree || flame_read_table(f, FLAME_NEW, tree, 1)) &&
           flame_arrange(f, true, draft_allows(d, most));
}

static uint32_t link_to_function(draft *d, const table *t, const cell *row, void *state)
{
    (void)state;
    return role_text(t, row, ROLE_FUNCTION).len
               ? html_link_to_frame(&d->links, function_of_row(t, row))
               : NO_ID;
}

/* `thread` is the entry of the menu that the list is about, or negative for all. */
static void put_list(draft *d, table *t, int thread, const char *title, uint64_t columns)
{
    grid g;
    if (!t || !table_row_count(t) ||
        !grid_init(&g, d->pool, t, d->result, (grid_choice){.columns = columns}))
        return;
    put(&d->out, "<section class=\"list\"");
    if (thread >= 0)
        putf(&d->out, " data-thread=\"%d\"%s", thread, thread ? " hidden" : "");
    put(&d->out, ">\n");
    put_html_list_title(d, title, t);
    put_short_grid(d, &g, &(row_linker){link_to_function});
    put(&d->out, "</section>\n");
}

/* A copy with the longest first, in which a row has its function only if that explains it. */
static table *longest_first(draft *d, table *rows)
{
    const row_choice choice = longest_rows(
        rows->choice.weight ? rows->choice.weight : rows->choice.sort, rows->choice.limit);
    table *sorted = table_give(
        table_create(pool_job(d->pool), rows->columns, rows->column_count, &choice), d->pool);
    cell *copy = sorted ? table_copy_row(d->pool, rows, NULL) : NULL;
    table_cursor c = copy ? table_open(rows) : (table_cursor){0};
    for (const cell *row; copy && (row = table_next(&c));) {
        memcpy(copy, row, rows->column_count * sizeof *copy);
        if (!function_explains_row(rows, row))
            copy[role_column(rows, ROLE_FUNCTION)] = NULL_CELL;
        table_add(sorted, copy);
    }
    if (sorted)
        table_skip(sorted, table_omitted(rows));
    return sorted;
}

static void put_lists_of_thread(draft *d, int thread, table *const lists[THREAD_LISTS])
{
    const report *r = d->result->for_layouts;
    put_list(d, longest_first(d, lists[LIST_OF_TASKS]), thread,
             report_metric(r, STAT_LONG_TASKS) == UNKNOWN && !thread
                 ? "Longest tasks, guessed from samples"
                 : "Longest tasks",
             GRID_BIT(TASK_ID) | GRID_BIT(TASK_START) | GRID_BIT(TASK_DUR) |
                 GRID_BIT(TASK_RECORDER) | GRID_BIT(TASK_TRIGGER) | GRID_BIT(TASK_FUNCTION) |
                 GRID_BIT(TASK_PATH));
    put_list(d, longest_first(d, lists[LIST_OF_INPUTS]), thread, "Slowest inputs", 0);
    put_list(d, lists[LIST_OF_TIMINGS], thread, "Timings", 0);
}

/* What people see of the routes: their percentiles, and the share that was sure waiting. */
static table *shown_routes(draft *d, table *routes)
{
    static const char *const kept[] = {"count",  "total_us", "median_us", "p95_us",
                                       "p99_us", "max_us",   "name"};
    enum { IDLE = COUNT_OF(kept) };
    column columns[IDLE + 1] = {[IDLE] = {"idle %", COLUMN_INTEGER}};
    for (size_t i = 0; i < IDLE; i++)
        columns[i] = routes->columns[table_column(routes, kept[i])];
    const row_choice choice = {.limit = routes->choice.limit};
    table *shown = table_give(table_create(pool_job(d->pool), columns, IDLE + 1, &choice), d->pool);
    table_cursor c = shown ? table_open(routes) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));) {
        cell copy[IDLE + 1];
        for (size_t i = 0; i < IDLE; i++)
            copy[i] = row[table_column(routes, kept[i])];
        copy[IDLE] =
            cell_is_null(row[ROUTE_IDLE])
                ? NULL_CELL
                : cell_number(scale_by(row[ROUTE_IDLE].number, 100, row[TIMING_TOTAL].number));
        table_add(shown, copy);
    }
    if (shown)
        table_skip(shown, table_omitted(routes));
    return shown;
}

static void put_lists(draft *d)
{
    table *stalls = panels_of(d)->stalls, *routes = result_section(d->result, REPORT_ROUTES);
    table *const of_chosen[THREAD_LISTS] = {
        [LIST_OF_TASKS] =
            panels_of(d)->has_stalls ? stalls : result_section(d->result, REPORT_HTML_TASKS),
        [LIST_OF_INPUTS] = result_section(d->result, REPORT_HTML_INPUTS),
        [LIST_OF_TIMINGS] = result_section(d->result, REPORT_HTML_TIMINGS)};
    put(&d->out, "<div class=\"lists\">\n");
    if (routes)
        put_list(d, shown_routes(d, routes), 0, "Routes", 0);
    put_lists_of_thread(d, 0, of_chosen);
    for (int i = 0; i < MOST_OTHER_THREADS; i++)
        put_lists_of_thread(d, i + 1, panels_of(d)->lists[i]);
    put_list(d, result_section(d->result, REPORT_THREADS), -1, "Busiest threads",
             GRID_BIT(THREAD_PID) | GRID_BIT(THREAD_TID) | GRID_BIT(THREAD_BUSY) |
                 GRID_BIT(THREAD_CPU) | GRID_BIT(THREAD_PROCESS) | GRID_BIT(THREAD_NAME) |
                 GRID_BIT(THREAD_PATH));
    put(&d->out, "</div>\n");
}

static void draft_report(draft *d)
{
    const result *r = d->result;
    const report *own = r->for_layouts;
    output *out = &d->out;
    buffer title = {.pool = d->pool}, subtitle = {.pool = d->pool};
    describe_input_name(&title, r);
    describe_input_contents(&subtitle, r);
    flame still, full;
    grid top;
    if (!read_graph(d, &still, STATIC_FRAMES) || !read_graph(d, &full, MOST_FRAMES) ||
        !grid_init(&top, d->pool, ranking_of(d), r, (grid_choice){r->title, RANKING_ROLES}))
        return;
    put_html_start(out, r, buffer_str(&title), buffer_str(&subtitle));
    put_html_warnings(out, r);
    put_html_findings(out, r, &d->links);
    /* A whole build leads with its steps, as a table and in time order. */
    const size_t leading = panels_of(d)->timeline.has_steps ? 1 : SIZE_MAX;
    put_html_sections(d, own, 0, leading);
    put(out, "<section id=\"explorer\">\n");
    put_static_graph(d, &still);
    put(out, "</section>\n");
    put_html_sections(d, own, leading, SIZE_MAX);
    put(out, "<section id=\"ranking\">\n");
    put_short_grid(d, &top, NULL);
    put(out, "</section>\n");
    if (report_has_general_findings(own))
        put_lists(d);
    put_html_data(
        d, &(html_data){.graph = &full,
                        .functions = ranking_for_page(d->pool, ranking_of(d), FUNCTIONS_OF_REPORT),
                        .timeline = &panels_of(d)->timeline});
}

void put_report_html(output *out, const result *r)
{
    put_html_within_limit(out, r, draft_report);
}
