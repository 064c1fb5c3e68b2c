/* A trend as HTML: the findings, and a chart for each metric. It needs no script. */
#include "render/html.h"

#include <math.h>

#include "command/trend/history.h"
#include "render/cells.h"
#include "render/heading.h"

enum { WIDTH = 1200, HEIGHT = 280, LEFT = 70, RIGHT = 40, TOP = 26, BOTTOM = 26 };

/* About how many lines the scale has, and how wide a letter of a label is. */
enum { GRID_LINES = 5, LETTER_WIDTH = 7, LONGEST_LABEL = 24 };

#define LEVEL_STROKE "stroke=\"#f08a24\" stroke-width=\"2\""

typedef struct {
    output *out;
    const history *history;
    const metric_history *metric;
    double least, most; /* the scale takes in zero, so that a step looks as large as it is */
    double step;        /* from line to line of the scale */
    buffer text, scratch;
} chart;

/* `place` counts the values, and may lie between two. */
static double x_of(const chart *c, double place)
{
    return LEFT + (WIDTH - LEFT - RIGHT) * (place + 0.5) / (double)c->metric->values.count;
}

static double y_of(const chart *c, double value)
{
    return HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * (value - c->least) / (c->most - c->least);
}

/* Writes c->text, and empties it. */
static void put_label(chart *c, double x, double y, const char *anchor)
{
    putf(c->out, "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\" fill=\"currentColor\">", x, y,
         anchor);
    put_html_text(c->out, buffer_str(&c->text));
    put(c->out, "</text>\n");
    c->text.len = 0;
}

static void put_line(chart *c, double x1, double y1, double x2, double y2, const char *stroke)
{
    putf(c->out, "<line x1=\"%.0f\" y1=\"%.0f\" x2=\"%.0f\" y2=\"%.0f\" %s/>\n", x1, y1, x2, y2,
         stroke);
}

static void put_axes(chart *c)
{
    const metric_history *m = c->metric;
    for (int i = 0; i <= 2 * GRID_LINES && c->least + c->step * (i - 0.5) < c->most; i++) {
        const double value = c->least + c->step * i, y = y_of(c, value);
        put_line(c, LEFT, y, WIDTH - RIGHT, y, "stroke=\"#888\" stroke-opacity=\"0.3\"");
        add_amount(&c->text, m, value);
        put_label(c, LEFT - 6, y + 4, "end");
    }
    /* Labels that would touch are left out, from the latest back. */
    double free_until = INFINITY;
    for (size_t i = m->values.count; i-- > 0;) {
        buffer_set(&c->text,
                   abridged(&c->scratch, str_of(point_of(c->history, m, i)->label), LONGEST_LABEL));
        const double half = LETTER_WIDTH * ((double)c->text.len + 2) / 2;
        const double x = fmin(x_of(c, (double)i), WIDTH - half);
        if (x + half <= free_until && x >= half) {
            free_until = x - half;
            put_label(c, x, HEIGHT - 8, "middle");
        }
    }
    c->text.len = 0;
}

static void put_plateaus(chart *c)
{
    const metric_history *m = c->metric;
    const plateau late = m->shape.unconfirmed;
    if (m->shape.drifts) {
        put_line(c, x_of(c, 0), y_of(c, m->shape.drift_from), x_of(c, (double)m->values.count - 1),
                 y_of(c, m->shape.drift_to), LEVEL_STROKE);
        return;
    }
    if (late.end)
        put_line(c, x_of(c, (double)late.first - 0.5), y_of(c, late.median),
                 x_of(c, (double)late.end - 0.5), y_of(c, late.median),
                 LEVEL_STROKE " stroke-dasharray=\"4\"");
    for (size_t i = 0; i < m->shape.plateaus.count; i++) {
        const plateau own = m->shape.plateaus.items[i];
        const double x = x_of(c, (double)own.first - 0.5), y = y_of(c, own.median);
        put_line(c, x, y, x_of(c, (double)own.end - 0.5), y, LEVEL_STROKE);
        if (i == 0)
            continue;
        put_line(c, x, TOP - 4, x, HEIGHT - BOTTOM, "stroke=\"#f08a24\" stroke-dasharray=\"4\"");
        const double before = m->shape.plateaus.items[i - 1].median;
        if (before != 0)
            buffer_printf(&c->text, "%+.0f%% at ", 100 * (own.median - before) / fabs(before));
        buffer_add_str(&c->text,
                       abridged(&c->scratch, str_of(point_of(c->history, m, own.first)->label),
                                LONGEST_LABEL));
        put_label(c, x, TOP - 8, "middle");
    }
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
            put_line(c, x, y_of(c, least), x, y_of(c, most),
                     "stroke=\"#3d86d6\" stroke-opacity=\"0.6\" stroke-width=\"2\"");
        putf(c->out, "<circle cx=\"%.0f\" cy=\"%.0f\" r=\"4\" fill=\"#3d86d6\"><title>", x,
             y_of(c, m->values.items[i]));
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

static void put_chart(output *out, const history *h, const metric_history *m)
{
    chart c = {out, h, m, .text.pool = out->text.pool, .scratch.pool = out->text.pool};
    choose_scale(&c);
    put(out, "<section>\n<h2>");
    put_html_text(out, column_title(&m->metric.metric));
    putf(out, "</h2>\n<svg viewBox=\"0 0 %d %d\" font-size=\"12\" style=\"max-width:1400px\">\n",
         WIDTH, HEIGHT);
    put_axes(&c);
    put_plateaus(&c);
    put_points(&c);
    put(out,
        "</svg>\n<p class=\"dim\">A dot is the median of a point's runs, and its line reaches from "
        "the least to the most. The orange line is the level between two steps, or a drift; "
        "it is dashed while it is unconfirmed.</p>\n</section>\n");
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
    put_html_findings(out, r);
    for (size_t i = 0; i < h->metrics.count; i++)
        put_chart(out, h, &h->metrics.items[i]);
    put(out, "</body>\n</html>\n");
}
