/* `stat` as text: a few rows stand side by side; many stand under each other, with their spread. */
#include "render/text.h"
#include "base/utf8.h"
#include "command/stat/layouts.h"
#include "render/cells.h"
#include "render/run_words.h"

enum { MOST_SIDE_BY_SIDE = 4, NARROWEST_VALUE = 9, WIDEST_VALUE = 36 };

#define MAIN_METRICS                                                                               \
    "path range wall_us busy_us cpu_us long_tasks blocking_us gc_us reflows inp_us cls lcp_us"

typedef struct {
    output *out;
    table *table;
    const cell *rows[MOST_SIDE_BY_SIDE];
    size_t widths[MOST_SIDE_BY_SIDE], count, label_width;
    buffer text, fitted;
} metric_sheet;

static void put_right(metric_sheet *s, size_t index, const char *style)
{
    s->fitted.len = 0;
    const size_t used = add_fitted(&s->fitted, buffer_str(&s->text), s->widths[index], true);
    putf(s->out, "  %*s", (int)(s->widths[index] - used), "");
    put_styled(s->out, style, buffer_str(&s->fitted), SIZE_MAX);
    s->text.len = 0;
}

static void put_change(metric_sheet *s, size_t index, const result *diff)
{
    const cell base = s->rows[0][index], now = s->rows[1][index];
    const bool is_real = s->table->columns[index].type == COLUMN_REAL;
    const double before = is_real ? real_of(base) : (double)base.number,
                 after = is_real ? real_of(now) : (double)now.number;
    if (cell_is_null(base) || cell_is_null(now) || after == before)
        return;
    const bool has_percent = before > 0 && after / before <= 1e6;
    if (has_percent)
        putf(s->out, "  %+5d%%",
             (int)((after - before) / before * 100 + (after > before ? 0.5 : -0.5)));
    if (diff && diff_was_tested(diff) &&
        !metric_really_changed(diff, s->table->columns[index].name)) {
        put(s->out, has_percent ? "  " : "          ");
        put_styled(s->out, DIM, STR("noise"), SIZE_MAX);
    }
}

static bool is_worth_a_line(const metric_sheet *s, size_t index, bool comparing)
{
    const column *own = &s->table->columns[index];
    const bool about_occurrences = strstr(own->name, "occurrence") != NULL;
    bool worth = strchr(own->name, '(') != NULL;
    for (size_t i = 0; i < s->count; i++)
        worth |= !cell_is_null(s->rows[i][index]) &&
                 !(comparing && s->rows[i][index].number == 0) &&
                 (!about_occurrences || table_number(s->table, s->rows[i], "occurrences") > 1);
    return worth && !column_holds_text(own) && strcmp(own->name, "deepest_stack") != 0;
}

/* `diff` is the result that says which changes are noise, or NULL. */
static void put_sheet(output *out, table *rows, const char *titles_from, bool show_change,
                      const result *diff)
{
    pool *p = out->text.pool;
    metric_sheet s = {out, rows, .text.pool = p, .fitted.pool = p};
    table_cursor c = table_open(rows);
    for (const cell *row; s.count < MOST_SIDE_BY_SIDE && (row = table_next(&c)) &&
                          (s.rows[s.count] = table_copy_row(p, rows, row));
         s.count++)
        s.widths[s.count] =
            max_size(NARROWEST_VALUE,
                     min_size(WIDEST_VALUE, utf8_width(table_text(rows, row, titles_from))));
    table_close(&c);
    for (size_t i = 0; i < rows->column_count; i++)
        if (is_worth_a_line(&s, i, show_change))
            s.label_width = max_size(s.label_width, utf8_width(column_title(&rows->columns[i])));
    if (s.count > 1) {
        putf(out, "  %*s", (int)s.label_width, "");
        for (size_t k = 0;
             k < s.count && buffer_set(&s.text, table_text(rows, s.rows[k], titles_from)); k++)
            put_right(&s, k, DIM);
        put(out, "\n");
    }
    for (size_t i = 0; i < rows->column_count; i++) {
        if (!is_worth_a_line(&s, i, show_change))
            continue;
        put(out, "  ");
        const size_t used = put_styled(out, NULL, column_title(&rows->columns[i]), s.label_width);
        putf(out, "%*s", (int)(s.label_width - used), "");
        for (size_t k = 0;
             k < s.count && add_readable_cell(&s.text, &rows->columns[i], s.rows[k][i]); k++)
            put_right(&s, k, NULL);
        if (show_change && s.count == 2)
            put_change(&s, i, diff);
        put(out, "\n");
    }
}

static void put_metrics(output *out, table *rows, const char *titles_from, bool show_change)
{
    put_sheet(out, rows, titles_from, show_change, NULL);
}

void put_metric_changes(output *out, const result *r)
{
    put_sheet(out, result_section(r, "stat"), "path", true, r);
}

static void put_outliers(output *out, table *outliers)
{
    buffer line = {.pool = out->text.pool};
    bool first = true;
    table_cursor c = table_open(outliers);
    for (const cell *row; (row = table_next(&c)); first = false) {
        const str metric = table_text(outliers, row, "metric");
        buffer_printf(&line, "%.*s %s, median %s: ", (int)metric.len - 3, metric.ptr,
                      format_time(table_number(outliers, row, "value_us")).text,
                      format_time(table_number(outliers, row, "median_us")).text);
        add_fitted(&line, table_text(outliers, row, "path"), 52, true);
        put(out, first ? "\n" : "");
        put_labelled(out, first ? "Outliers" : "", NULL, &line);
    }
}

void put_stat_text(output *out, const result *r)
{
    table *spread = result_section(r, "spread");
    grid files, summary;
    buffer line = {.pool = out->text.pool};
    put_heading(out, r);
    describe_runs(&line, r);
    if (line.len)
        put_labelled(out, "Runs", NULL, &line);
    put(out, "\n");
    if (!spread && table_row_count(r->rows) <= MOST_SIDE_BY_SIDE) {
        put_metrics(out, r->rows, "range", false);
        return;
    }
    if (!grid_init(&files, out->text.pool, r->rows, r, NULL, MAIN_METRICS))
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
    put_outliers(out, result_section(r, "outliers"));
}
