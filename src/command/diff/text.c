/* `diff` as text: the metrics side by side, and what grew and what shrank. */
#include "render/text.h"
#include "command/diff/layouts.h"
#include "command/diff/noise.h"
#include "command/stat/metric_sheet.h"
#include "render/cells.h"
#include "render/heading.h"

/* The columns about a change, in their order. The titles of those about self time need not say so.
 */
static const struct {
    compared_column which;
    const char *title_of_times, *title_of_sizes, *title_of_timings; /* NULL leaves the column out */
} shown_columns[] = {
    {COMPARED_DELTA_SELF, "self", "delta_bytes", "change"},
    {COMPARED_NOISE, "noise", "noise", "noise"},
    {COMPARED_BASE_SELF, "base", "base_bytes", "base"},
    {COMPARED_BASE_SPREAD, "spread", NULL, "spread"},
    {COMPARED_NEW_SELF, "new", "new_bytes", "new"},
    {COMPARED_NEW_SPREAD, "spread", NULL, "spread"},
    {COMPARED_DELTA_TOTAL, "total", "delta_count"},
    {COMPARED_TOTAL_NOISE, "noise", "noise"},
    {COMPARED_CHANGE, "", "", ""},
};

static int64_t compared(const table *t, const cell *row, compared_column which)
{
    return row[compared_index(t, which)].number;
}

/* Waiting more or less is no change in the code; the metrics have it. A row goes by its self time,
 * unless only its total really changed. */
static int64_t delta_of(const table *t, const cell *row)
{
    if (str_is(role_text(t, row, ROLE_NAME), IDLE_NAME))
        return 0;
    const bool only_total_changed =
        compared(t, row, COMPARED_NOISE) == 1 && compared(t, row, COMPARED_TOTAL_NOISE) == 0;
    return compared(t, row, only_total_changed ? COMPARED_DELTA_TOTAL : COMPARED_DELTA_SELF);
}

static bool is_noise(const table *t, const cell *row)
{
    return compared(t, row, COMPARED_NOISE) == 1 && compared(t, row, COMPARED_TOTAL_NOISE) == 1;
}

static bool pick_regression(const table *t, const cell *row, const char **style)
{
    *style = is_noise(t, row) ? DIM : RED;
    return delta_of(t, row) > 0;
}

static bool pick_improvement(const table *t, const cell *row, const char **style)
{
    *style = is_noise(t, row) ? DIM : GREEN;
    return delta_of(t, row) < 0;
}

static void put_sides(output *out, const result *r)
{
    table *sides = result_section(r, DIFF_SIDES);
    buffer line = {.pool = out->text.pool};
    table_cursor c = table_open(sides);
    const char *label = "Base";
    for (const cell *row; (row = table_next(&c)); label = "New") {
        const int64_t runs = row[SIDES_RUNS].number;
        buffer_add_str(&line, text_of(row[SIDES_NAME]));
        if (runs > 1)
            buffer_printf(&line, "   medians of %s runs", format_count(runs).text);
        put_labelled(out, label, NULL, &line);
    }
    describe_runs(&line, r);
    put_labelled(out, "Runs", NULL, &line);
    describe_threads(&line, r);
    put_labelled(out, "Threads", NULL, &line);
    if (r->range && buffer_set(&line, str_of(r->range)))
        put_labelled(out, "Range", NULL, &line);
}

static bool put_changes(output *out, grid *g, const char *title, row_picker *pick)
{
    const char *style;
    bool any = false;
    table_cursor c = table_open(g->table);
    for (const cell *row; !any && (row = table_next(&c));)
        any = pick(g->table, row, &style);
    table_close(&c);
    if (any) {
        put(out, "\n");
        put_styled(out, BOLD, str_of(title), SIZE_MAX);
        put(out, "\n");
        put_grid(out, g, out->width, pick);
    }
    return any;
}

static const char *title_of(const result *r, size_t shown)
{
    if (compares_timings(r))
        return shown_columns[shown].title_of_timings;
    return compares_sizes(r->rows) ? shown_columns[shown].title_of_sizes
                                   : shown_columns[shown].title_of_times;
}

/* The columns about the change come first, and those that name the row follow. */
static bool arrange(grid *g, pool *p, const result *r)
{
    grid_choice choice = {r->title, COMPARED_KEY_ROLES};
    for (size_t i = 0; i < COUNT_OF(shown_columns); i++)
        if (title_of(r, i))
            choice.columns |= GRID_BIT(compared_index(r->rows, shown_columns[i].which));
    if (!grid_init(g, p, r->rows, r, choice))
        return false;
    size_t placed = 0;
    for (size_t i = 0; i < COUNT_OF(shown_columns); i++) {
        for (size_t k = placed; k < g->columns.count; k++) {
            grid_column moving = g->columns.items[k];
            if (moving.index != compared_index(r->rows, shown_columns[i].which))
                continue;
            moving.title = str_of(title_of(r, i));
            memmove(&g->columns.items[placed + 1], &g->columns.items[placed],
                    (k - placed) * sizeof moving);
            g->columns.items[placed++] = moving;
        }
    }
    return true;
}

/* Says whether there are any. */
static bool put_rebuilt_scripts(output *out, const result *r)
{
    table *rebuilt = result_section(r, DIFF_REBUILT);
    grid g;
    if (!rebuilt || !grid_init(&g, out->text.pool, rebuilt, r, (grid_choice){0}))
        return false;
    put(out, "\n");
    put_styled(out, BOLD, STR("Not compared"), SIZE_MAX);
    put(out, ": the short names of rebuilt minified scripts, with their mean time in a run\n");
    put_grid(out, &g, out->width, NULL);
    return true;
}

static void put_lack_of_rows(output *out, const result *r)
{
    put(out, "\n");
    describe_no_rows(&out->text, r);
    put(out, "\n");
}

static void put_rows(output *out, const result *r)
{
    grid g;
    if (r->nothing_found) {
        put_lack_of_rows(out, r);
        return;
    }
    if (!arrange(&g, out->text.pool, r))
        return;
    const bool grew = put_changes(out, &g, "Regressions", pick_regression);
    if (!put_changes(out, &g, "Improvements", pick_improvement) && !grew && !r->real_changes) {
        if (!put_rebuilt_scripts(out, r))
            put(out, compares_timings(r) ? "\nNo timing changed.\n" : "\nNothing changed.\n");
        return;
    }
    put_omissions(out, &g);
    put_rebuilt_scripts(out, r);
    put(out, diff_was_tested(r) ? "\nSpread is a side's longest run less its shortest.\n" : "\n");
    describe_noise(&out->text, r);
    put(out, "\n");
}

void put_diff_text(output *out, const result *r)
{
    put_sides(out, r);
    if (compares_timings(r))
        put_rows(out, r);
    put(out, "\n");
    put_metric_changes(out, result_section(r, DIFF_STAT), r, metric_change_is_noise);
    if (!compares_timings(r))
        put_rows(out, r);
}
