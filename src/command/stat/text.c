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
               GRID_BIT(STAT_INP) | GRID_BIT(STAT_CLS) | GRID_BIT(STAT_LCP) |
               GRID_BIT(STAT_ALLOCATED)};

static bool is_shown(const cell *outlier, uint64_t named)
{
    for (size_t i = 0; named && i < STAT_COLUMNS; i++)
        if (str_is(text_of(outlier[OUTLIER_METRIC]), stat_columns[i].name))
            return named >> i & 1;
    return true;
}

static void put_outliers(output *out, table *outliers, uint64_t named)
{
    buffer line = {.pool = out->text.pool};
    const column_unit *unit = unit_of(&outliers->columns[OUTLIER_VALUE]);
    bool first = true;
    table_cursor c = table_open(outliers);
    for (const cell *row; (row = table_next(&c));) {
        if (!is_shown(row, named))
            continue;
        const column metric = {text_of(row[OUTLIER_METRIC]).ptr};
        buffer_printf(&line, "%.*s %s, median %s: ", STR_ARG(column_title(&metric)),
                      unit->for_people(row[OUTLIER_VALUE].number).text,
                      unit->for_people(row[OUTLIER_MEDIAN].number).text);
        buffer_add_str(&line, text_of(row[OUTLIER_PATH]));
        put(out, first ? "\n" : "");
        put_labelled(out, first ? "Outliers" : "", NULL, &line);
        first = false;
    }
}

void put_stat_text(output *out, const result *r)
{
    table *spread = result_section(r, STAT_SECTION_SPREAD);
    const uint64_t named = ((const named_metrics *)r->for_layouts)->columns;
    const grid_choice only_named = {.roles = GRID_BIT(ROLE_CUSTOM),
                                    .columns = GRID_BIT(STAT_PATH) | GRID_BIT(STAT_RANGE) | named};
    grid files, summary;
    buffer line = {.pool = out->text.pool};
    put_heading(out, r);
    describe_runs(&line, r);
    if (line.len)
        put_labelled(out, "Runs", NULL, &line);
    put(out, "\n");
    if (!spread && table_row_count(r->rows) <= MOST_SIDE_BY_SIDE) {
        put_metrics_by_range(out, r->rows, named);
        return;
    }
    if (!grid_init(&files, out->text.pool, r->rows, r, named ? only_named : main_metrics))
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
    put_outliers(out, result_section(r, STAT_SECTION_OUTLIERS), named);
}
