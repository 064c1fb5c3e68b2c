/* A trend as HTML: the findings, and a chart for each metric. It needs no script. */
#include "render/html.h"

#include <math.h>

#include "command/trend/history.h"
#include "render/cells.h"
#include "render/heading.h"
#include "render/labels.h"

/* A chart stretches with the window and its letters do not, so labels are spaced for NARROWEST. */
enum { NARROWEST = 700, LEFT = 70, RIGHT = 10, PLOT_HEIGHT = 230, BOTTOM = 26, LINE_HEIGHT = 15 };

/* About how many lines the scale has, and how wide a letter of a label is. */
enum { GRID_LINES = 5, LETTER_WIDTH = 8, LONGEST_LABEL = 24, MOST_LINES_OF_STEPS = 12 };

#define WORSE "#e07a12"
#define BETTER "#3d86d6"
#define NEUTRAL "#80858f"

typedef struct {
    output *out;
    const history *history;
    const metric_history *metric;
    double least, most; /* the scale takes in zero, so that a step looks as large as it is */
    double step;        /* from line to line of the scale */
    int top;            /* of the plot, under the labels of the steps */
    const str *labels;  /* by point */
    buffer text;
} chart;

/* In pixels at the narrowest. `place` counts the values, and may lie between two. */
static double x_of(const chart *c, double place)
{
    return LEFT + (NARROWEST - LEFT - RIGHT) * (place + 0.5) / (double)c->metric->values.count;
}

static short_text percent_of(double x)
{
    return format_micros(llround(100000 * x / NARROWEST));
}

static double y_of(const chart *c, double value)
{
    return c->top + PLOT_HEIGHT * (c->most - value) / (c->most - c->least);
}

static double width_of_text(const chart *c)
{
    return LETTER_WIDTH * ((double)c->text.len + 1);
}

/* Writes c->text, and empties it. */
static void put_label(chart *c, double x, double y, const char *anchor, const char *color)
{
    putf(c->out, "<text x=\"%s%%\" y=\"%.0f\" text-anchor=\"%s\" fill=\"%s\">", percent_of(x).text,
         y, anchor, color);
    put_html_text(c->out, buffer_str(&c->text));
    put(c->out, "</text>\n");
    c->text.len = 0;
}

static void put_line(chart *c, double x1, double y1, double x2, double y2, const char *color,
                     const char *more)
{
    putf(c->out, "<line x1=\"%s%%\" y1=\"%.0f\" x2=\"%s%%\" y2=\"%.0f\" stroke=\"%s\" %s/>\n",
         percent_of(x1).text, y1, percent_of(x2).text, y2, color, more);
}

static void put_axes(chart *c)
{
    const metric_history *m = c->metric;
    for (int i = 0; i <= 2 * GRID_LINES && c->least + c->step * (i - 0.5) < c->most; i++) {
        const double value = c->least + c->step * i, y = y_of(c, value);
        put_line(c, LEFT, y, NARROWEST - RIGHT, y, NEUTRAL, "stroke-opacity=\"0.3\"");
        add_amount(&c->text, m, value);
        put_label(c, LEFT - 6, y + 4, "end", "currentColor");
    }
    /* Labels that would touch are left out, from the latest back. Each that stays has a tick, from
     * which it reaches inward if it is near an edge. */
    const double bottom = c->top + PLOT_HEIGHT;
    double free_until = INFINITY;
    for (size_t i = m->values.count; i-- > 0;) {
        buffer_set(&c->text, c->labels[m->points.items[i]]);
        const double x = x_of(c, (double)i), width = width_of_text(c);
        const bool is_last = x + width / 2 > NARROWEST, is_first = x < width / 2;
        const double left = is_last ? x - width : is_first ? x : x - width / 2;
        if (left + width > free_until)
            continue;
        free_until = left;
        put_line(c, x, bottom, x, bottom + 6, "currentColor", "");
        put_label(c, x, bottom + BOTTOM - 6,
                  is_last    ? "end"
                  : is_first ? "start"
                             : "middle",
                  "currentColor");
    }
    c->text.len = 0;
}

static const char *color_of_change(double before, double after)
{
    return after > before ? WORSE : BETTER;
}

/* Each label takes the lowest line in which it touches no other, and one that finds none is left to
 * the findings. Says how many lines they take. */
static int place_steps(chart *c, bool writes)
{
    const metric_history *m = c->metric;
    double free_from[MOST_LINES_OF_STEPS] = {0};
    int lines = 1;
    for (size_t i = 1; !m->shape.drifts && i < m->shape.plateaus.count; i++) {
        const plateau own = m->shape.plateaus.items[i];
        const double before = m->shape.plateaus.items[i - 1].median;
        const char *color = color_of_change(before, own.median);
        c->text.len = 0;
        if (before != 0)
            buffer_printf(&c->text, "%+.0f%% at ", 100 * (own.median - before) / fabs(before));
        buffer_add_str(&c->text, c->labels[m->points.items[own.first]]);
        const double x = x_of(c, (double)own.first - 0.5), half = width_of_text(c) / 2,
                     middle = fmax(half, fmin(x, NARROWEST - half));
        int line = 0;
        while (line < MOST_LINES_OF_STEPS && middle - half < free_from[line])
            line++;
        if (writes)
            put_line(c, x, c->top - 4, x, c->top + PLOT_HEIGHT, color, "stroke-dasharray=\"4\"");
        if (line == MOST_LINES_OF_STEPS)
            continue;
        free_from[line] = middle + half;
        lines = (int)max64(lines, line + 1);
        if (writes)
            put_label(c, middle, c->top - 10 - LINE_HEIGHT * line, "middle", color);
    }
    c->text.len = 0;
    return lines;
}

static void put_level(chart *c, plateau own, const char *color, const char *more)
{
    put_line(c, x_of(c, (double)own.first - 0.5), y_of(c, own.median),
             x_of(c, (double)own.end - 0.5), y_of(c, own.median), color, more);
}

static void put_levels(chart *c)
{
    const series_shape *shape = &c->metric->shape;
    if (shape->drifts) {
        put_line(c, x_of(c, 0), y_of(c, shape->drift_from),
                 x_of(c, (double)c->metric->values.count - 1), y_of(c, shape->drift_to),
                 color_of_change(shape->drift_from, shape->drift_to), "stroke-width=\"2\"");
        return;
    }
    const plateau *all = shape->plateaus.items;
    for (size_t i = 0; i < shape->plateaus.count; i++)
        put_level(c, all[i], i ? color_of_change(all[i - 1].median, all[i].median) : NEUTRAL,
                  "stroke-width=\"2\"");
    if (shape->unconfirmed.end && shape->plateaus.count)
        put_level(c, shape->unconfirmed,
                  color_of_change(VEC_LAST(shape->plateaus).median, shape->unconfirmed.median),
                  "stroke-width=\"2\" stroke-dasharray=\"4\"");
}

/* The least and the most of a point's runs. Those that did not record the metric are NAN, which
 * fmin() and fmax() pass over. */
static void find_spread(const chart *c, size_t value, double *least, double *most)
{
    const point *own = point_of(c->history, c->metric, value);
    *least = *most = c->metric->values.items[value];
    for (size_t run = own->first_run; run < min_size(own->end_run, c->metric->by_run.count);
         run++) {
        *least = fmin(*least, c->metric->by_run.items[run]);
        *most = fmax(*most, c->metric->by_run.items[run]);
    }
}

static void put_points(chart *c)
{
    const metric_history *m = c->metric;
    for (size_t i = 0; i < m->values.count && output_flow(c->out); i++) {
        const double x = x_of(c, (double)i);
        double least, most;
        find_spread(c, i, &least, &most);
        if (most > least)
            put_line(c, x, y_of(c, least), x, y_of(c, most), NEUTRAL,
                     "stroke-opacity=\"0.6\" stroke-width=\"2\"");
        putf(c->out, "<circle cx=\"%s%%\" cy=\"%.0f\" r=\"3\" fill=\"currentColor\"><title>",
             percent_of(x).text, y_of(c, m->values.items[i]));
        buffer_printf(&c->text, "%s: ", point_of(c->history, m, i)->label);
        add_amount(&c->text, m, m->values.items[i]);
        if (most > least && buffer_add_str(&c->text, STR(", with runs from ")) &&
            add_amount(&c->text, m, least) && buffer_add_str(&c->text, STR(" to ")))
            add_amount(&c->text, m, most);
        put_html_text(c->out, buffer_str(&c->text));
        c->text.len = 0;
        put(c->out, "</title></circle>\n");
    }
}

/* Its lines are at round numbers. */
static void choose_scale(chart *c)
{
    for (size_t i = 0; i < c->metric->values.count; i++) {
        double least, most;
        find_spread(c, i, &least, &most);
        c->least = fmin(c->least, least);
        c->most = fmax(c->most, most);
    }
    if (c->most == c->least)
        c->most = 1;
    double rough = c->most / GRID_LINES - c->least / GRID_LINES;
    if (c->metric->metric.metric.type != COLUMN_REAL)
        rough = fmax(rough, 1);
    const double power = pow(10, floor(log10(rough)));
    c->step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    c->least = c->step * floor(c->least / c->step);
    c->most = c->step * ceil(c->most / c->step);
}

static void put_chart(output *out, const history *h, const metric_history *m, const str *labels)
{
    chart c = {out, h, m, .labels = labels, .text.pool = out->text.pool};
    choose_scale(&c);
    c.top = 10 + LINE_HEIGHT * place_steps(&c, false);
    put(out, "<section class=\"trend\">\n<h2>");
    put_html_text(out, column_title(&m->metric.metric));
    putf(out, "</h2>\n<svg width=\"100%%\" height=\"%d\" font-size=\"12\">\n",
         c.top + PLOT_HEIGHT + BOTTOM);
    put_axes(&c);
    place_steps(&c, true);
    put_levels(&c);
    put_points(&c);
    put(out, "</svg>\n<p class=\"dim legend\"><span class=\"slower\">Orange is a rise</span> "
             "<span class=\"faster\">Blue is a fall</span> A dot is the median of a point's runs, "
             "and its line reaches from the least to the most. A level is dashed while it is "
             "unconfirmed.</p>\n</section>\n");
}

static const str *labels_of_points(pool *p, const history *h)
{
    str *whole = POOL_ARRAY(p, str, h->points.count + 1),
        *labels = POOL_ARRAY(p, str, h->points.count + 1);
    for (size_t i = 0; whole && i < h->points.count; i++)
        whole[i] = str_of(h->points.items[i].label);
    return whole && labels && cut_to_labels(p, whole, labels, h->points.count, LONGEST_LABEL)
               ? labels
               : NULL;
}

void put_trend_html(output *out, const result *r)
{
    const history *h = r->for_layouts;
    buffer inputs = {.pool = out->text.pool}, points = {.pool = out->text.pool};
    if (h->points.count)
        buffer_printf(&inputs, "%s to %s", h->points.items[0].label, VEC_LAST(h->points).label);
    buffer_printf(&points, "%zu points: ", h->points.count);
    describe_input_name(&points, r);
    buffer_add_str(&points, STR(", "));
    describe_input_contents(&points, r);
    if (r->range)
        buffer_printf(&points, ", range %s", r->range);
    put_html_start(out, r, buffer_str(&inputs), buffer_str(&points));
    put_html_warnings(out, r);
    put_html_findings(out, r, NULL);
    const str *labels = labels_of_points(out->text.pool, h);
    for (size_t i = 0; labels && i < h->metrics.count; i++)
        put_chart(out, h, &h->metrics.items[i], labels);
    put(out, "</body>\n</html>\n");
}
