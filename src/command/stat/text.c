/* `stat` as text: a few rows stand side by side; many stand under each other, with their spread. */
#include "render/text.h"
#include "analysis/columns.h"
#include "combine/distribution.h"
#include "command/stat/layouts.h"
#include "command/stat/metric_sheet.h"
#include "render/cells.h"
#include "render/heading.h"

/* The columns of a table with a row for each of many files. */
static const grid_choice main_metrics = {
    .roles = GRID_BIT(ROLE_CUSTOM),
    .columns = GRID_BIT(STAT_PATH) | GRID_BIT(STAT_RANGE) | GRID_BIT(STAT_WALL) |
               GRID_BIT(STAT_BUSY) | GRID_BIT(STAT_CPU) | GRID_BIT(STAT_LONG_TASKS) |
               GRID_BIT(STAT_BLOCKING) | GRID_BIT(STAT_GC) | GRID_BIT(STAT_REFLOWS) |
               GRID_BIT(STAT_INP) | GRID_BIT(STAT_CLS) | GRID_BIT(STAT_LCP)};

static void put_outliers(output *out, table *outliers)
{
    buffer line = {.pool = out->text.pool};
    bool first = true;
    table_cursor c = table_open(outliers);
    for (const cell *row; (row = table_next(&c)); first = false) {
        const column metric = {text_of(row[OUTLIER_METRIC]).ptr};
        buffer_printf(&line, "%.*s %s, median %s: ", STR_ARG(column_title(&metric)),
                      format_time(row[OUTLIER_VALUE].number).text,
                      format_time(row[OUTLIER_MEDIAN].number).text);
        buffer_add_str(&line, text_of(row[OUTLIER_PATH]));
        put(out, first ? "\n" : "");
        put_labelled(out, first ? "Outliers" : "", NULL, &line);
    }
}

void put_stat_text(output *out, const result *r)
{
    table *spread = result_section(r, STAT_SECTION_SPREAD);
    grid files, summary;
    buffer line = {.pool = out->text.pool};
    put_heading(out, r);
    describe_runs(&line, r);
    if (line.len)
        put_labelled(out, "Runs", NULL, &line);
    put(out, "\n");
    if (!spread && table_row_count(r->rows) <= MOST_SIDE_BY_SIDE) {
        put_metrics_by_range(out, r->rows);
        return;
    }
    if (!grid_init(&files, out->text.pool, r->rows, r, main_metrics))
        return;
    put_grid(out, &files, out->width, NULL);
    put_omissions(out, &files);
    if (!spread)
        return;
    /* The same columns, so that the two line up. */
    summary = files;
    summary.table = spread;
    put(out, "\n");
    put_grid(out, &summary, out->width, NULL);
    put_outliers(out, result_section(r, STAT_SECTION_OUTLIERS));
}
