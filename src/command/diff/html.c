/* `diff` as HTML, as it stands before the script has run. */
#include <math.h>

#include "analysis/columns.h"
#include "command/diff/html_parts.h"
#include "command/diff/layouts.h"
#include "command/diff/noise.h"
#include "render/cells.h"
#include "render/heading.h"

enum { COMPARED_FRAMES = 8000 };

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

static change_verdict verdict_on_metric(const result *r, const char *metric)
{
    change_verdict verdict = CHANGE_UNTESTED;
    table_cursor c = table_open(result_section(r, DIFF_METRICS));
    for (const cell *row; (row = table_next(&c));)
        if (str_is(row[CHANGE_METRIC].text, metric))
            verdict = verdict_of(row[CHANGE_NOISE]);
    return verdict;
}

/* The test is of a function over all its calls, so each of its frames gets that verdict. */
static void judge_frames(draft *d, flame *f)
{
    typedef struct {
        change_verdict on_self, on_total;
        bool is_paired;
    } verdicts;
    table *t = result_section(d->result, DIFF_FRAMES);
    verdicts *by_frame = POOL_ARRAY(d->pool, verdicts, dict_count(&f->frames));
    if (!t || !by_frame)
        return;
    f->was_tested = true;
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));) {
        const uint32_t frame =
            dict_find(&f->frames, frame_to_key(flame_frame_of(t, row, &f->name, &f->url)));
        if (frame != NO_ID)
            by_frame[frame] = (verdicts){verdict_of(row[compared_index(t, COMPARED_NOISE)]),
                                         verdict_of(row[compared_index(t, COMPARED_TOTAL_NOISE)]),
                                         cell_is_null(row[compared_index(t, COMPARED_CHANGE)])};
    }
    for (flame_node *node = f->nodes.items; node < f->nodes.items + f->nodes.count; node++) {
        const verdicts own = by_frame[node->frame];
        /* Only the graph found its partner, so the test was of something else. */
        if (!own.is_paired && node->on[FLAME_NEW].seen && node->on[FLAME_BASE].seen)
            continue;
        node->on_self = own.on_self;
        node->on_total = own.on_total;
    }
    f->nodes.items[FLAME_ROOT].on_total = verdict_on_metric(
        d->result, stat_columns[d->result->is_in_bytes ? STAT_ALLOCATED : STAT_BUSY].name);
}

static bool compare_trees(draft *d, flame *f, const compared_side sides[FLAME_SIDES], size_t most)
{
    table *const trees[FLAME_SIDES] = {[FLAME_NEW] = result_section(d->result, DIFF_NEW_TREE),
                                       [FLAME_BASE] = result_section(d->result, DIFF_BASE_TREE)};
    if (!flame_init(f, d->pool, true) || (trees[FLAME_NEW] && !flame_pair_frames(f, trees)))
        return false;
    for (flame_side which = FLAME_NEW; which < FLAME_SIDES && trees[which]; which++)
        if (!flame_read_table(f, which, trees[which], max64(sides[which].runs, 1)))
            return false;
    judge_frames(d, f);
    return flame_arrange(f, false, draft_allows(d, most));
}

static void put_legend(output *out, const flame *f, bool has_runs)
{
    const bool of_time = f->unit == &time_unit;
    putf(out,
         "<p class=\"dim legend\"><span class=\"slower\">Orange %s</span> "
         "<span class=\"faster\">Blue %s</span>%s The colour is full at twice or half as much. "
         "Frames that have vanished keep their place.%s</p>\n",
         of_time ? "is slower" : "allocates more", of_time ? "is faster" : "allocates less",
         f->was_tested ? " <span class=\"unchanged\">Grey is noise, judged over all calls of a "
                         "function</span>"
                       : " Nothing is tested, so any colour may be noise.",
         has_runs ? " The graph has means over the runs." : "");
}

static void put_pair(draft *d, const column *c, cell first, const char *between, cell second)
{
    add_readable_cell(&d->out.text, c, first);
    put(&d->out, between);
    add_readable_cell(&d->out.text, c, second);
}

/* `extremes` are the rows of DIFF_EXTREMES. */
static void put_spread(draft *d, const column *c, size_t index, const cell *const *extremes)
{
    const uint64_t runs[SIDES] = {d->result->base_runs.runs, d->result->runs.runs};
    for (side s = SIDE_BASE; s < SIDES; s++) {
        const cell least = extremes[2 * (size_t)s][index],
                   most = extremes[2 * (size_t)s + 1][index];
        if (runs[s] < 2 || cell_is_null(least))
            continue;
        putf(&d->out, "<dd class=\"dim spread\">%s runs: ", s == SIDE_BASE ? "base" : "new");
        put_pair(d, c, least, " to ", most);
        put(&d->out, "</dd>");
    }
}

static void put_metric(draft *d, const column *c, cell base, cell now)
{
    output *out = &d->out;
    /* Reals are scaled so that the larger is a large whole number. */
    const bool is_real = c->type == COLUMN_REAL;
    const double unit = is_real ? fmax(fmax(fabs(real_of(base)), fabs(real_of(now))), 1e-6) : 1;
    const int64_t before = is_real ? llround(real_of(base) / unit * 1e15) : base.number,
                  after = is_real ? llround(real_of(now) / unit * 1e15) : now.number;
    const change_verdict verdict = verdict_on_metric(d->result, c->name);
    const char *tag = verdict == CHANGE_IS_REAL ? "b" : "span";
    put(out, "<dt>");
    put_html_text(out, column_title(c));
    put(out, "</dt><dd>");
    put_pair(d, c, base, " \xe2\x86\x92 ", now);
    putf(out, " <%s class=\"verdict %s\">", tag, style_of_change(verdict, after > before));
    if (before > 0 && after >= 0 && after != before)
        putf(out, "%c%s, ", after > before ? '+' : '-',
             format_percent(max64(before, after) - min64(before, after), before).text);
    putf(out, "%s</%s></dd>", after == before ? "same" : verdict_in_a_word(verdict), tag);
}

/* Copies of the first `count` rows, which the table must have. */
static bool read_rows(draft *d, table *t, const cell **rows, size_t count)
{
    table_cursor c = table_open(t);
    size_t read = 0;
    for (const cell *row; read < count && (row = table_next(&c)); read++)
        rows[read] = table_copy_row(d->pool, t, row);
    table_close(&c);
    return read == count && !job_failed(pool_job(d->pool));
}

static void put_metric_changes(draft *d)
{
    table *t = result_section(d->result, DIFF_STAT);
    const cell *medians[SIDES], *extremes[2 * SIDES];
    if (!read_rows(d, t, medians, SIDES) ||
        !read_rows(d, result_section(d->result, DIFF_EXTREMES), extremes, COUNT_OF(extremes)))
        return;
    put(&d->out, "<section id=\"metrics\"><p>");
    put(&d->out,
        d->result->runs.runs > 1 || d->result->base_runs.runs > 1 ? "Medians over the runs. " : "");
    describe_noise(&d->out.text, d->result);
    put(&d->out, "</p><dl>\n");
    for (size_t i = 0; i < t->column_count; i++) {
        const column *own = &t->columns[i];
        const cell base = medians[SIDE_BASE][i], now = medians[SIDE_NEW][i];
        if (column_holds_text(own) || cell_is_null(base) || cell_is_null(now) ||
            !(base.number || now.number) || stat_is_about_occurrences(i) || i == STAT_DEEPEST_STACK)
            continue;
        put(&d->out, "<div>");
        put_metric(d, own, base, now);
        put_spread(d, own, i, extremes);
        put(&d->out, "</div>\n");
    }
    put(&d->out, "</dl></section>\n");
}

static void put_builds(draft *d)
{
    buffer words = {.pool = d->pool};
    describe_builds(&words, d->result);
    if (words.len) {
        put(&d->out, "<section id=\"build\"><b>Build</b> ");
        put_html_text(&d->out, buffer_str(&words));
        put(&d->out, "</section>\n");
    }
    put_changes_of_build(d);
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
    buffer_add_str(&subtitle, subtitle.len ? STR(". ") : STR(""));
    describe_threads_and_range(&subtitle, r);
    flame still, full;
    if (!compare_trees(d, &still, sides, STATIC_FRAMES) ||
        !compare_trees(d, &full, sides, COMPARED_FRAMES))
        return;
    put_html_start(out, r, buffer_str(&title), buffer_str(&subtitle));
    put_html_warnings(out, r);
    put_builds(d);
    if (compares_timings(r))
        put_html_changes(d, &full);
    put_metric_changes(d);
    if (result_section(r, DIFF_NEW_TREE)) {
        put(out, "<section id=\"explorer\">\n");
    } else {
        put(out, "<section><p>There is no graph, since a saved summary keeps no stacks.</p>"
                 "</section>\n<section id=\"explorer\" hidden>\n");
    }
    put_static_graph(d, &still);
    put_legend(out, &full, base->runs > 1 || now->runs > 1);
    put(out, "</section>\n");
    if (!compares_timings(r))
        put_html_changes(d, &full);
    put_html_data(d, &(html_data){.graph = &full});
}

void put_diff_html(output *out, const result *r)
{
    put_html_within_limit(out, r, draft_diff);
}
