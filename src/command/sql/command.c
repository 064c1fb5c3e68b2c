/* sql: the command, its help and its layouts. */
#include "command/commands.h"
#include "command/sql/sql.h"
#include "render/cells.h"
#include "render/heading.h"
#include "render/text.h"
#include "summary/summary.h"

/* The first word is the statement, and the rest are the inputs. */
static bool run_sql(query *q)
{
    string_list *words = &q->options.inputs;
    if (words->count == 0 || (words->count == 1 && !q->options.files_from))
        return job_fail(&q->job, FAIL_USAGE,
                        "sql takes a statement and then files (see: hotspan sql --help)");
    const char *statement = words->items[0];
    memmove((void *)words->items, (void *)(words->items + 1),
            --words->count * sizeof *words->items);
    return sql_run(q, statement);
}

/* The generic layout moves numbers to the front and drops empty columns. Here the user chose. */
static void write_text(output *out, const result *r)
{
    grid g;
    if (table_row_count(r->rows) == 0) {
        render_text(out, r);
        return;
    }
    if (!grid_init(&g, out->text.pool, r->rows, r, (grid_choice){0}))
        return;
    g.columns.count = 0;
    for (size_t i = 0; i < r->rows->column_count; i++) {
        const column *c = &r->rows->columns[i];
        const grid_column shown = {.title = column_title(c),
                                   .index = i,
                                   .is_number = !column_holds_text(c),
                                   .may_be_cut = column_holds_text(c)};
        if (!VEC_PUSH(out->text.pool, g.columns, shown))
            return;
    }
    put_heading(out, r);
    put(out, "\n");
    put_grid(out, &g, out->width, NULL);
    put_omissions(out, &g);
}

static void write_typed(output *out, result r, format_id format)
{
    if ((r.rows = sql_rows_for_json(&r)))
        output_formats[format].generic.write(out, &r);
}

static void write_json(output *out, const result *r)
{
    write_typed(out, *r, FORMAT_JSON);
}

static void write_json_lines(output *out, const result *r)
{
    write_typed(out, *r, FORMAT_JSON_LINES);
}

const command sql_command = {
    .name = "sql",
    .usage = "'QUERY' FILE...",
    .summary = "the rows of one SQLite statement over slices, samples, counters and more",
    .examples =
        "hotspan sql 'SELECT name, sum(self_us) own_us FROM slices GROUP BY 1 ORDER BY 2 DESC' "
        "t.json\n"
        "hotspan sql 'SELECT name, percentile(dur_us, 95) p95_us FROM spans GROUP BY 1' t.json\n"
        "hotspan sql \"SELECT args ->> 'detail', dur_us FROM slices WHERE name = 'Source'\" "
        "build/\n"
        "hotspan sql 'SELECT url, count(*) FROM samples JOIN stacks ON id = stack_id GROUP BY 1' "
        "t.json\n"
        "hotspan sql 'SELECT name, key, max(value) - min(value) FROM counters GROUP BY 1, 2' "
        "t.json\n",
    .more_help =
        "Tables, each with the column path first:\n"
        "  threads    pid tid process name main\n"
        "  slices     id parent_id depth pid tid name cat start_us dur_us self_us cpu_us args\n"
        "  spans      pid name cat start_us dur_us args\n"
        "  samples    pid tid start_us dur_us stack_id\n"
        "  stacks     id parent_id depth name url line column\n"
        "  counters   pid tid id name key start_us value\n"
        "  events     pid tid ph name cat id start_us dur_us args\n"
        "  stat       the rows of hotspan stat, which a summary has too\n"
        "  list_KIND  the rows of hotspan list KIND, such as list_tasks or list_inputs\n"
        "\n"
        "Ids are unique over all files, but pid and tid are not. args is JSON text. A column\n"
        "whose name ends in _us is shown as a time. Besides SQLite's functions there are\n"
        "percentile(x, p), with p from 0 to 100, median(x) and REGEXP.\n",
    .run = run_sql,
    .gather_summary = summary_gather,
    .layouts = {[FORMAT_TEXT] = {write_text},
                [FORMAT_JSON] = {write_json},
                [FORMAT_JSON_LINES] = {write_json_lines}},
};
