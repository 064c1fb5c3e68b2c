/* `diff` as text: the metrics side by side, and what grew and what shrank. */
#include "render/text.h"
#include "command/diff/layouts.h"
#include "command/diff/noise.h"
#include "command/stat/metric_sheet.h"
#include "render/cells.h"
#include "render/heading.h"

/* The columns about a change, in their order. The titles of those about self time need not say so.
 */
typedef struct {
    compared_column which;
    const char *title_of_times, *title_of_sizes, *title_of_timings; /* NULL leaves the column out */
} shown_column;

static const shown_column shown_columns[] = {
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

static const shown_column columns_of_sections[] = {
    {COMPARED_DELTA_TOTAL, "change"},
    {COMPARED_TOTAL_NOISE, "noise"},
    {COMPARED_BASE_TOTAL, "base"},
    {COMPARED_NEW_TOTAL, "new"},
    {COMPARED_CHANGE, ""},
};

/* So that all of clang's fit on the first screen. */
enum { ROWS_OF_A_SECTION = 3, ROWS_OF_THE_ONLY_SECTION = 10 };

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
    describe_builds(&line, r);
    if (line.len)
        put_labelled(out, "Build", NULL, &line);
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

/* Moves a column to that place, if the grid has it. Returns the next place. */
static size_t place_column(grid *g, size_t place, compared_column which, const char *title)
{
    for (size_t k = place; k < g->columns.count; k++) {
        grid_column moving = g->columns.items[k];
        if (moving.index != compared_index(g->table, which))
            continue;
        moving.title = str_of(title);
        memmove(&g->columns.items[place + 1], &g->columns.items[place],
                (k - place) * sizeof moving);
        g->columns.items[place] = moving;
        return place + 1;
    }
    return place;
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
    for (size_t i = 0, place = 0; i < COUNT_OF(shown_columns); i++)
        place = place_column(g, place, shown_columns[i].which, title_of(r, i));
    return true;
}

static bool pick_change_in_total(const table *t, const cell *row, const char **style)
{
    *style = compared(t, row, COMPARED_TOTAL_NOISE) == 1  ? DIM
             : compared(t, row, COMPARED_DELTA_TOTAL) > 0 ? RED
                                                          : GREEN;
    return true;
}

static void put_section(output *out, const result *r, size_t index, size_t most_rows)
{
    table *rows = result_section(r, DIFF_SECTIONS + (int)index);
    buffer words = {.pool = out->text.pool};
    grid g;
    if (!rows || !grid_init(&g, words.pool, rows, r, section_grid_choice(rows, index)))
        return;
    for (size_t i = 0, place = 0; i < COUNT_OF(columns_of_sections); i++)
        place = place_column(&g, place, columns_of_sections[i].which,
                             columns_of_sections[i].title_of_times);
    VEC_LAST(g.columns).may_be_cut = build_sections[index].names_may_be_cut;
    g.most_rows = r->rows_were_chosen ? 0 : most_rows;
    describe_section_command(&words, r, index);
    put(out, "\n");
    put_titled_command(out, build_sections[index].title, buffer_str(&words));
    put_grid(out, &g, out->width, pick_change_in_total);
}

static void put_sections(output *out, const result *r)
{
    size_t count = 0;
    for (int i = 0; i < BUILD_SECTIONS; i++)
        count += result_section(r, DIFF_SECTIONS + i) != NULL;
    for (size_t i = 0; i < BUILD_SECTIONS; i++)
        put_section(out, r, i, count == 1 ? ROWS_OF_THE_ONLY_SECTION : ROWS_OF_A_SECTION);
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
    put(out, "\n");
    if (diff_was_tested(r))
        put(out, r->is_in_bytes ? "Spread is a side's largest run less its smallest.\n"
                                : "Spread is a side's longest run less its shortest.\n");
    describe_noise(&out->text, r);
    put(out, "\n");
}

void put_diff_text(output *out, const result *r)
{
    put_sides(out, r);
    put_sections(out, r);
    if (compares_timings(r))
        put_rows(out, r);
    put(out, "\n");
    put_metric_changes(out, result_section(r, DIFF_STAT), r, metric_change_is_noise);
    if (!compares_timings(r))
        put_rows(out, r);
}
