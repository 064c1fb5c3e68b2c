/* `diff` as text: the metrics side by side, then what grew and what shrank. */
#include "render/text.h"
#include "command/diff/layouts.h"
#include "command/stat/layouts.h"
#include "render/cells.h"
#include "render/run_words.h"

#define SHOWN_COLUMNS                                                                              \
    "name url pid tid change noise total_noise base_self_us new_self_us delta_self_us "            \
    "delta_total_us "                                                                              \
    "base_spread_us new_spread_us "                                                                \
    "base_bytes new_bytes delta_bytes delta_count"

/* Waiting more or less is no change in the code; the metrics have it. A row goes by its self time,
 * unless only its total really changed. */
static int64_t delta_of(const table *t, const cell *row)
{
    const bool of_sizes = table_column(t, "delta_bytes") >= 0;
    if (str_is(table_text(t, row, "name"), IDLE_NAME))
        return 0;
    if (table_number(t, row, "noise") == 1 && table_number(t, row, "total_noise") == 0)
        return table_number(t, row, of_sizes ? "delta_count" : "delta_total_us");
    return table_number(t, row, of_sizes ? "delta_bytes" : "delta_self_us");
}

static bool is_noise(const table *t, const cell *row)
{
    return table_number(t, row, "noise") == 1 && table_number(t, row, "total_noise") == 1;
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
    table *sides = result_section(r, "sides");
    buffer line = {.pool = out->text.pool};
    table_cursor c = table_open(sides);
    for (const cell *row; (row = table_next(&c));) {
        const int64_t runs = table_number(sides, row, "runs");
        add_fitted(&line, table_text(sides, row, "name"), 68, true);
        if (runs > 1)
            buffer_printf(&line, "   medians of %s runs", format_count(runs).text);
        put_labelled(out, str_is(table_text(sides, row, "side"), "base") ? "Base" : "New", NULL,
                     &line);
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

/* The change comes first, and the columns about self time need not say so. */
static void arrange(grid *g)
{
    static const char *const titles[][2] = {{"base_self", "base"},     {"new_self", "new"},
                                            {"delta_self", "self"},    {"delta_total", "total"},
                                            {"base_spread", "spread"}, {"new_spread", "spread"},
                                            {"total_noise", "noise"},  {"change", ""}};
    static const char *const order[] = {
        "delta_self_us",  "delta_bytes", "noise",     "base_self_us",  "base_bytes",
        "base_spread_us", "new_self_us", "new_bytes", "new_spread_us", "delta_total_us",
        "delta_count",    "total_noise", "change"};
    size_t placed = 0;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        for (size_t k = placed; k < g->columns.count; k++) {
            const grid_column moving = g->columns.items[k];
            if (strcmp(g->table->columns[moving.index].name, order[i]) != 0)
                continue;
            memmove(&g->columns.items[placed + 1], &g->columns.items[placed],
                    (k - placed) * sizeof moving);
            g->columns.items[placed++] = moving;
        }
    }
    for (size_t k = 0; k < placed; k++)
        for (size_t i = 0; i < COUNT_OF(titles); i++)
            if (str_is(g->columns.items[k].title, titles[i][0]))
                g->columns.items[k].title = str_of(titles[i][1]);
}

void put_diff_text(output *out, const result *r)
{
    grid g;
    put_sides(out, r);
    put(out, "\n");
    put_metric_changes(out, r);
    if (!grid_init(&g, out->text.pool, r->rows, r, r->subject, SHOWN_COLUMNS))
        return;
    arrange(&g);
    const bool grew = put_changes(out, &g, "Regressions", pick_regression);
    if (!put_changes(out, &g, "Improvements", pick_improvement) && !grew && !r->real_changes) {
        put(out, "\nNothing changed.\n");
        return;
    }
    put_omissions(out, &g);
    put(out, diff_was_tested(r) ? "\nSpread is a side's longest run less its shortest.\n" : "\n");
    describe_noise(&out->text, r);
    put(out, "\n");
}
