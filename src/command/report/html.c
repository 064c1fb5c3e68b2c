/* The report and the diff, as they stand before the script has run. */
#include "render/html.h"
#include "command/diff/layouts.h"
#include "command/report/layouts.h"
#include "render/cells.h"
#include "render/run_words.h"
#include "render/svg.h"
#include "render/text.h"

enum { STATIC_FRAMES = 600, STATIC_ROWS = 40, COMPARED_FRAMES = 8000, COMPARED_ROWS = 500 };
enum { HOTTEST_NAMED = 3 };

static void put_static_graph(draft *d, const flame *f)
{
    buffer note = {.pool = d->pool};
    describe_flame_omissions(&note, f);
    put(&d->out, "<div id=\"graph\">\n");
    put_flame(&d->out, f);
    putf(&d->out, "</div>\n<p id=\"graph-note\" class=\"dim\">%s</p>\n", buffer_str(&note).ptr);
}

/* Report */

/* The table may lie below the first screen. */
static void put_hottest(draft *d)
{
    table *t = result_section(d->result, "page top");
    buffer line = {.pool = d->pool};
    int named = 0;
    table_cursor c = table_open(t);
    for (const cell *row; named < HOTTEST_NAMED && (row = table_next(&c));) {
        const str name = table_text(t, row, "name");
        const int64_t self = table_number(t, row, "self_us");
        if (self <= 0 || str_is(name, IDLE_NAME) || str_is(name, PROGRAM_NAME) ||
            str_is(name, GC_NAME))
            continue;
        buffer_add_str(&line, named++ ? STR(", ") : STR(""));
        add_fitted(&line, str_first(name, LONGEST_NAME), 32, false);
        buffer_printf(&line, " %s", format_time(self).text);
    }
    table_close(&c);
    if (named) {
        put(&d->out, "</div>\n<div><dt>Hottest</dt><dd>");
        put_html_text(&d->out, buffer_str(&line));
        put(&d->out, "</dd>");
    }
}

/* The findings are the text report's labelled lines, less those that the page draws. */
static void put_findings(draft *d)
{
    output text = {.text.pool = d->pool, .fd = -1}, *out = &d->out;
    put_report_text(&text, d->result);
    str rest = buffer_str(&text.text), label = STR("");
    str_split(&rest, '\n');
    put(out, "<section id=\"findings\"><dl>\n");
    for (bool in_table = false, open = false; rest.len;) {
        const str line = str_split(&rest, '\n'), own = str_trim(str_first(line, LABEL_WIDTH));
        in_table ^= line.len == 0;
        if (in_table || line.len <= LABEL_WIDTH || (!own.len && str_is(label, "Busy")))
            continue;
        if (own.len) {
            label = own;
            putf(out, "%s<div class=\"%.*s\"><dt>%.*s</dt>", open ? "</div>\n" : "", STR_ARG(label),
                 STR_ARG(label));
            open = true;
        }
        put(out, "<dd>");
        put_html_text(out, str_trim(str_from(line, LABEL_WIDTH)));
        put(out, "</dd>");
        if (str_is(own, "Busy"))
            put_hottest(d);
    }
    put(out, "</div>\n</dl></section>\n");
}

static void put_list(draft *d, const char *name, const char *title, const char *only)
{
    table *t = result_section(d->result, name);
    grid g;
    if (!t || !table_row_count(t) || !grid_init(&g, d->pool, t, d->result, NULL, only))
        return;
    putf(&d->out, "<section class=\"list\">\n<h2>%s</h2>\n<div class=\"scroll\">\n", title);
    put_html_grid(&d->out, &g, draft_allows(d, STATIC_ROWS));
    put(&d->out, "</div>\n</section>\n");
}

static void put_report_page(draft *d)
{
    const result *r = d->result;
    output *out = &d->out;
    buffer inputs = {.pool = d->pool};
    describe_inputs(&inputs, r);
    const char *gap = str_find_last(buffer_str(&inputs), "   ");
    flame f;
    grid top;
    if (!gap || !flame_init(&f, d->pool, false) ||
        !flame_read_table(&f, FLAME_NEW, result_section(r, "page tree"), 1) ||
        !flame_arrange(&f, true, draft_allows(d, STATIC_FRAMES)) ||
        !grid_init(&top, d->pool, result_section(r, "page top"), r, r->subject,
                   "self_us total_us count name url"))
        return;
    put_html_start(out, r, str_between(inputs.bytes, gap), str_trim(str_of(gap)));
    put_html_warnings(out, r);
    put_findings(d);
    put(out, "<section id=\"explorer\">\n");
    put_static_graph(d, &f);
    put(out, "</section>\n<section id=\"ranking\">\n<div id=\"table\" class=\"scroll\">\n");
    put_html_grid(out, &top, draft_allows(d, STATIC_ROWS));
    put(out, "</div>\n</section>\n<div class=\"lists\">\n");
    put_list(d, "page tasks", "Longest tasks", "id start_us dur_us trigger function path");
    put_list(d, "page inputs", "Slowest inputs", NULL);
    put_list(d, "page timings", "Timings", NULL);
    put_list(d, "list threads", "Busiest threads", "pid tid busy_us cpu_us process name path");
    put(out, "</div>\n");
    put_page_data(d, NULL);
}

/* Diff */

typedef struct {
    str name;
    int64_t runs;
} compared_side;

static void read_sides(draft *d, compared_side sides[FLAME_SIDES])
{
    table *t = result_section(d->result, "sides");
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));) {
        const char *name = pool_copy(d->pool, table_text(t, row, "name"));
        sides[str_is(table_text(t, row, "side"), "base") ? FLAME_BASE : FLAME_NEW] =
            (compared_side){str_of(name ? name : ""), table_number(t, row, "runs")};
    }
}

static bool compare_trees(draft *d, flame *f, const compared_side sides[FLAME_SIDES], size_t most)
{
    static const char *const sections[] = {[FLAME_NEW] = "tree new", [FLAME_BASE] = "tree base"};
    if (!flame_init(f, d->pool, true))
        return false;
    /* The new side is read first, so that its lines and URLs are the ones shown. */
    for (flame_side side = FLAME_NEW; side < FLAME_SIDES; side++) {
        table *tree = result_section(d->result, sections[side]);
        if (tree && !flame_read_table(f, side, tree, max64(sides[side].runs, 1)))
            return false;
    }
    return flame_arrange(f, false, draft_allows(d, most));
}

static void put_metric(draft *d, const column *c, cell base, cell now)
{
    output *out = &d->out;
    buffer text = {.pool = d->pool};
    const bool is_real = c->type == COLUMN_REAL;
    const int64_t before = is_real ? (int64_t)(real_of(base) * 1e6) : base.number,
                  after = is_real ? (int64_t)(real_of(now) * 1e6) : now.number;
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
    if (after != before && diff_was_tested(d->result) && !metric_really_changed(d->result, c->name))
        put(out, " <span class=\"dim\">noise</span>");
    put(out, "</dd></div>\n");
}

static void put_metric_changes(draft *d)
{
    table *t = result_section(d->result, "stat");
    table_cursor c = table_open(t);
    const cell *base = table_copy_row(d->pool, t, table_next(&c)), *now = table_next(&c);
    put(&d->out, "<section id=\"metrics\"><dl>\n");
    for (size_t i = 0; base && now && i < t->column_count; i++) {
        const column *own = &t->columns[i];
        if (!column_holds_text(own) && !cell_is_null(base[i]) && !cell_is_null(now[i]) &&
            (base[i].number || now[i].number) && !strstr(own->name, "occurrence") &&
            strcmp(own->name, "deepest_stack") != 0)
            put_metric(d, own, base[i], now[i]);
    }
    table_close(&c);
    put(&d->out, "</dl></section>\n");
}

static void put_changes(draft *d)
{
    const result *r = d->result;
    output *out = &d->out;
    grid g;
    if (!grid_init(
            &g, d->pool, r->rows, r, r->subject,
            "name url pid tid change noise total_noise base_self_us new_self_us delta_self_us "
            "base_total_us new_total_us delta_total_us base_bytes new_bytes delta_bytes "
            "delta_count"))
        return;
    g.idle = 0; /* waiting more or less is no change in the code, so that row is set apart */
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

static void put_diff_page(draft *d)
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
    put_metric_changes(d);
    if (result_section(r, "tree new")) {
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
    put_changes(d);
    put_page_data(d, &full);
}

void put_report_html(output *out, const result *r)
{
    put_within_limit(out, r, put_report_page);
}

void put_diff_html(output *out, const result *r)
{
    put_within_limit(out, r, put_diff_page);
}
