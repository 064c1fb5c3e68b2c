/* `diff` as HTML, as it stands before the script has run. */
#include <math.h>

#include "analysis/columns.h"
#include "command/diff/layouts.h"
#include "command/diff/noise.h"
#include "render/cells.h"
#include "render/heading.h"
#include "render/html_data.h"

enum { COMPARED_FRAMES = 8000, COMPARED_ROWS = 500 };

typedef struct {
    str name;
    int64_t runs;
} compared_side;

static void read_sides(draft *d, compared_side sides[FLAME_SIDES])
{
    table_cursor c = table_open(result_section(d->result, DIFF_SIDES));
    flame_side which = FLAME_BASE;
    for (const cell *row; (row = table_next(&c)); which = FLAME_NEW) {
        const char *name = pool_copy(d->pool, text_of(row[SIDES_NAME]));
        sides[which] = (compared_side){str_of(name ? name : ""), row[SIDES_RUNS].number};
    }
}

static bool compare_trees(draft *d, flame *f, const compared_side sides[FLAME_SIDES], size_t most)
{
    static const int sections[] = {[FLAME_NEW] = DIFF_NEW_TREE, [FLAME_BASE] = DIFF_BASE_TREE};
    if (!flame_init(f, d->pool, true))
        return false;
    /* The new side is read first, so that its lines and URLs are the ones shown. */
    for (flame_side which = FLAME_NEW; which < FLAME_SIDES; which++) {
        table *tree = result_section(d->result, sections[which]);
        if (tree && !flame_read_table(f, which, tree, max64(sides[which].runs, 1)))
            return false;
    }
    return flame_arrange(f, false, draft_allows(d, most));
}

static void put_metric(draft *d, const column *c, cell base, cell now)
{
    output *out = &d->out;
    buffer text = {.pool = d->pool};
    /* Reals are scaled so that the larger is a large whole number. */
    const bool is_real = c->type == COLUMN_REAL;
    const double unit = is_real ? fmax(fmax(fabs(real_of(base)), fabs(real_of(now))), 1e-6) : 1;
    const int64_t before = is_real ? llround(real_of(base) / unit * 1e15) : base.number,
                  after = is_real ? llround(real_of(now) / unit * 1e15) : now.number;
    put(out, "<div><dt>");
    put_html_text(out, column_title(c));
    put(out, "</dt><dd>");
    add_readable_cell(&text, c, base);
    buffer_add_str(&text, STR(" \xe2\x86\x92 "));
    add_readable_cell(&text, c, now);
    put_html_text(out, buffer_str(&text));
    if (before > 0 && after >= 0 && after != before)
        putf(out, " <b class=\"%s%s</b>", after > before ? "grew\">+" : "shrank\">-",
             format_percent(max64(before, after) - min64(before, after), before).text);
    if (after != before && metric_change_is_noise(d->result, c->name))
        put(out, " <span class=\"dim\">noise</span>");
    put(out, "</dd></div>\n");
}

static void put_metric_changes(draft *d)
{
    table *t = result_section(d->result, DIFF_STAT);
    table_cursor c = table_open(t);
    const cell *base = table_copy_row(d->pool, t, table_next(&c)), *now = table_next(&c);
    put(&d->out, "<section id=\"metrics\"><dl>\n");
    for (size_t i = 0; base && now && i < t->column_count; i++) {
        const column *own = &t->columns[i];
        if (!column_holds_text(own) && !cell_is_null(base[i]) && !cell_is_null(now[i]) &&
            (base[i].number || now[i].number) && !stat_is_about_occurrences(i) &&
            i != STAT_DEEPEST_STACK)
            put_metric(d, own, base[i], now[i]);
    }
    table_close(&c);
    put(&d->out, "</dl></section>\n");
}

static grid_choice columns_of_changes(const result *r)
{
    static const compared_column always[] = {
        COMPARED_BASE_SELF, COMPARED_NEW_SELF,    COMPARED_DELTA_SELF, COMPARED_DELTA_TOTAL,
        COMPARED_NOISE,     COMPARED_TOTAL_NOISE, COMPARED_CHANGE};
    /* Waiting more or less is no change in the code. */
    grid_choice choice = {r->subject, COMPARED_KEY_ROLES, .hides_idle = true};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        choice.columns |= GRID_BIT(compared_index(r->rows, always[i]));
    if (!compares_sizes(r->rows))
        choice.columns |= GRID_BIT(compared_index(r->rows, COMPARED_BASE_TOTAL)) |
                          GRID_BIT(compared_index(r->rows, COMPARED_NEW_TOTAL));
    return choice;
}

static void put_changes(draft *d)
{
    const result *r = d->result;
    output *out = &d->out;
    grid g;
    if (!grid_init(&g, d->pool, r->rows, r, columns_of_changes(r)))
        return;
    for (grid_column *c = g.columns.items; c && c < g.columns.items + g.columns.count; c++) {
        char *title = pool_copy(d->pool, c->title);
        for (char *gap; title && c->is_number && (gap = strchr(title, '_'));)
            *gap = ' ';
        c->title = title ? str_of(title) : c->title;
    }
    put(out,
        "<section class=\"list\" id=\"changes\">\n<h2>Largest changes</h2>\n<p class=\"dim\">");
    put(out, diff_was_tested(r) ? "Medians over the runs. " : "");
    describe_noise(&out->text, r);
    put(out, "</p>\n<div class=\"scroll\">\n");
    put_html_grid(out, &g, draft_allows(d, COMPARED_ROWS));
    put(out, "</div>\n</section>\n");
}

static void draft_diff(draft *d)
{
    const result *r = d->result;
    output *out = &d->out;
    compared_side sides[FLAME_SIDES] = {{STR(""), 1}, {STR(""), 1}};
    read_sides(d, sides);
    const compared_side *base = &sides[FLAME_BASE], *now = &sides[FLAME_NEW];
    buffer title = {.pool = d->pool}, subtitle = {.pool = d->pool};
    buffer_printf(&title, "%s \xe2\x86\x92 %s", base->name.ptr, now->name.ptr);
    describe_runs(&subtitle, r);
    buffer_add_str(&subtitle, STR("; "));
    describe_threads(&subtitle, r);
    if (r->range)
        buffer_printf(&subtitle, ", range %s", r->range);
    flame still, full;
    if (!compare_trees(d, &still, sides, STATIC_FRAMES) ||
        !compare_trees(d, &full, sides, COMPARED_FRAMES))
        return;
    put_html_start(out, r, buffer_str(&title), buffer_str(&subtitle));
    put_html_warnings(out, r);
    if (compares_timings(r))
        put_changes(d);
    put_metric_changes(d);
    if (result_section(r, DIFF_NEW_TREE)) {
        put(out, "<section id=\"explorer\">\n");
    } else {
        put(out, "<section><p>There is no graph, since a saved summary keeps no stacks.</p>"
                 "</section>\n<section id=\"explorer\" hidden>\n");
    }
    put_static_graph(d, &still);
    putf(out,
         "<p class=\"dim legend\"><span class=\"slower\">Orange is slower</span> "
         "<span class=\"faster\">Blue is faster</span> The colour is full at twice or half the "
         "time. Frames that have vanished keep their place.%s</p>\n</section>\n",
         base->runs > 1 || now->runs > 1 ? " Times in the graph are means over the runs." : "");
    if (!compares_timings(r))
        put_changes(d);
    put_html_data(d, &(html_data){.graph = &full});
}

void put_diff_html(output *out, const result *r)
{
    put_html_within_limit(out, r, draft_diff);
}
