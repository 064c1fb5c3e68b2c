#include "command/stat/metric_sheet.h"

#include <math.h>

#include "analysis/columns.h"
#include "base/utf8.h"
#include "render/cells.h"
#include "render/text.h"

enum { NARROWEST_VALUE = 9, WIDEST_VALUE = 36 };

typedef struct {
    output *out;
    table *table;
    const result *diff; /* or NULL if the rows are not compared */
    noise_judge *is_noise;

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

static void put_change(metric_sheet *s, size_t index)
{
    const cell base = s->rows[0][index], now = s->rows[1][index];
    const column *own = &s->table->columns[index];
    const double before = number_in(own, base), after = number_in(own, now);
    if (cell_is_null(base) || cell_is_null(now) || after == before)
        return;
    const bool has_percent = before > 0 && fabs(after / before) <= 1e6;
    if (has_percent)
        putf(s->out, "  %+5d%%",
             (int)((after - before) / before * 100 + (after > before ? 0.5 : -0.5)));
    if (s->is_noise(s->diff, own->name)) {
        put(s->out, has_percent ? "  " : "          ");
        put_styled(s->out, DIM, STR("noise"), SIZE_MAX);
    }
}

static bool is_worth_a_line(const metric_sheet *s, size_t index)
{
    const column *own = &s->table->columns[index];
    bool worth = own->role == ROLE_CUSTOM;
    for (size_t i = 0; i < s->count; i++)
        worth |= !cell_is_null(s->rows[i][index]) && !(s->diff && s->rows[i][index].number == 0) &&
                 (!stat_is_about_occurrences(index) || s->rows[i][STAT_OCCURRENCES].number > 1);
    return worth && !column_holds_text(own) && index != STAT_DEEPEST_STACK;
}

static void put_sheet(metric_sheet s, stat_column titles_from)
{
    output *out = s.out;
    table *rows = s.table;
    pool *p = out->text.pool;
    s.text.pool = s.fitted.pool = p;
    table_cursor c = table_open(rows);
    for (const cell *row; s.count < MOST_SIDE_BY_SIDE && (row = table_next(&c)) &&
                          (s.rows[s.count] = table_copy_row(p, rows, row));
         s.count++)
        s.widths[s.count] = max_size(NARROWEST_VALUE,
                                     min_size(WIDEST_VALUE, utf8_width(text_of(row[titles_from]))));
    table_close(&c);
    for (size_t i = 0; i < rows->column_count; i++)
        if (is_worth_a_line(&s, i))
            s.label_width = max_size(s.label_width, utf8_width(column_title(&rows->columns[i])));
    if (s.count > 1) {
        putf(out, "  %*s", (int)s.label_width, "");
        for (size_t k = 0; k < s.count && buffer_set(&s.text, text_of(s.rows[k][titles_from])); k++)
            put_right(&s, k, DIM);
        put(out, "\n");
    }
    for (size_t i = 0; i < rows->column_count; i++) {
        if (!is_worth_a_line(&s, i))
            continue;
        put(out, "  ");
        const size_t used = put_styled(out, NULL, column_title(&rows->columns[i]), s.label_width);
        putf(out, "%*s", (int)(s.label_width - used), "");
        for (size_t k = 0;
             k < s.count && add_readable_cell(&s.text, &rows->columns[i], s.rows[k][i]); k++)
            put_right(&s, k, NULL);
        if (s.diff && s.count == 2)
            put_change(&s, i);
        put(out, "\n");
    }
}

void put_metrics_by_range(output *out, table *rows)
{
    put_sheet((metric_sheet){out, rows}, STAT_RANGE);
}

void put_metric_changes(output *out, table *rows, const result *diff, noise_judge *is_noise)
{
    put_sheet((metric_sheet){out, rows, diff, is_noise}, STAT_PATH);
}
