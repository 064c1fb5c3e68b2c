#include "command/stat/metric_sheet.h"

#include <math.h>

#include "analysis/columns.h"
#include "base/utf8.h"
#include "render/cells.h"
#include "render/text.h"

enum { NARROWEST_VALUE = 9, WIDEST_TITLE = 36 };

typedef struct {
    output *out;
    table *table;
    const result *diff; /* or NULL if the rows are not compared */
    noise_judge *is_noise;
    uint64_t named;

    const cell *rows[MOST_SIDE_BY_SIDE];
    size_t widths[MOST_SIDE_BY_SIDE], count, label_width;
    buffer text, fitted;
} metric_sheet;

static void put_right(metric_sheet *s, size_t index, const char *style)
{
    s->fitted.len = 0;
    const size_t used = add_fitted(&s->fitted, buffer_str(&s->text), SIZE_MAX, true);
    putf(s->out, "  %*s", (int)(s->widths[index] - min_size(used, s->widths[index])), "");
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

/* As with one thread, where active time is busy time. */
static bool only_repeats_busy(const metric_sheet *s, size_t index)
{
    bool repeats = index == STAT_ACTIVE;
    for (size_t i = 0; i < s->count; i++)
        repeats &= cell_is_null(s->rows[i][index]) ||
                   s->rows[i][index].number == s->rows[i][STAT_BUSY].number;
    return repeats;
}

static bool is_worth_a_line(const metric_sheet *s, size_t index)
{
    const column *own = &s->table->columns[index];
    bool worth = own->role == ROLE_CUSTOM;
    if (s->named)
        return worth || (s->named >> index & 1);
    for (size_t i = 0; i < s->count; i++)
        worth |= !cell_is_null(s->rows[i][index]) && !(s->diff && s->rows[i][index].number == 0) &&
                 (!stat_is_about_occurrences(index) || s->rows[i][STAT_OCCURRENCES].number > 1);
    return worth && !column_holds_text(own) && index != STAT_DEEPEST_STACK &&
           !only_repeats_busy(s, index);
}

/* Titles are ranges or paths. Long ones stand on lines of their own, and numbers take their place.
 */
static void put_titles(metric_sheet *s, stat_column titles_from)
{
    bool are_long = false;
    for (size_t k = 0; k < s->count; k++)
        are_long |= utf8_width(text_of(s->rows[k][titles_from])) > WIDEST_TITLE;
    for (size_t k = 0; k < s->count; k++) {
        const str title = text_of(s->rows[k][titles_from]);
        if (!are_long) {
            s->widths[k] = max_size(s->widths[k], utf8_width(title));
        } else if (!s->diff) {
            putf(s->out, "  [%zu] ", k + 1);
            put_styled(s->out, NULL, title, SIZE_MAX);
            put(s->out, k + 1 < s->count ? "\n" : "\n\n");
        }
    }
    putf(s->out, "  %*s", (int)s->label_width, "");
    for (size_t k = 0; k < s->count; k++) {
        if (!are_long)
            buffer_add_str(&s->text, text_of(s->rows[k][titles_from]));
        else if (s->diff) /* Its heading has the names. */
            buffer_add_str(&s->text, k ? STR("new") : STR("base"));
        else
            buffer_printf(&s->text, "[%zu]", k + 1);
        put_right(s, k, DIM);
    }
    put(s->out, "\n");
}

static void measure(metric_sheet *s, size_t index)
{
    const column *own = &s->table->columns[index];
    s->label_width = max_size(s->label_width, utf8_width(column_title(own)));
    for (size_t k = 0; k < s->count && add_readable_cell(&s->text, own, s->rows[k][index]); k++) {
        s->widths[k] = max_size(s->widths[k], utf8_width(buffer_str(&s->text)));
        s->text.len = 0;
    }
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
        s.widths[s.count] = NARROWEST_VALUE;
    table_close(&c);
    for (size_t i = 0; i < rows->column_count; i++)
        if (is_worth_a_line(&s, i))
            measure(&s, i);
    if (s.count > 1)
        put_titles(&s, titles_from);
    for (size_t i = 0; i < rows->column_count; i++) {
        if (!is_worth_a_line(&s, i))
            continue;
        put(out, "  ");
        const size_t used = put_styled(out, NULL, column_title(&rows->columns[i]), SIZE_MAX);
        putf(out, "%*s", (int)(s.label_width - min_size(used, s.label_width)), "");
        for (size_t k = 0;
             k < s.count && add_readable_cell(&s.text, &rows->columns[i], s.rows[k][i]); k++)
            put_right(&s, k, NULL);
        if (s.diff && s.count == 2)
            put_change(&s, i);
        put(out, "\n");
    }
}

void put_metrics_by_range(output *out, table *rows, uint64_t named)
{
    put_sheet((metric_sheet){out, rows, .named = named}, STAT_RANGE);
}

void put_metric_changes(output *out, table *rows, const result *diff, noise_judge *is_noise)
{
    put_sheet((metric_sheet){out, rows, diff, is_noise}, STAT_PATH);
}
