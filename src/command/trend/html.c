/* A trend as HTML: the findings, and a chart for each metric. It needs no script. */
#include "render/html.h"

#include <math.h>

#include "command/trend/history.h"
#include "render/cells.h"
#include "render/heading.h"

enum { WIDTH = 960, HEIGHT = 220, LEFT = 70, RIGHT = 20, TOP = 22, BOTTOM = 24, GRID_LINES = 4 };

typedef struct {
    output *out;
    const history *history;
    const metric_history *metric;
    double least, most; /* the scale takes in zero, so that a step looks as large as it is */
    buffer text;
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
    for (int i = 0; i <= GRID_LINES; i++) {
        const double value = c->least + (c->most - c->least) * i / GRID_LINES, y = y_of(c, value);
        put_line(c, LEFT, y, WIDTH - RIGHT, y, "stroke=\"#888\" stroke-opacity=\"0.3\"");
        add_amount(&c->text, m, value);
        put_label(c, LEFT - 6, y + 4, "end");
    }
    buffer_add_str(&c->text, str_of(point_of(c->history, m, 0)->label));
    put_label(c, LEFT, HEIGHT - 6, "start");
    buffer_add_str(&c->text, str_of(point_of(c->history, m, m->values.count - 1)->label));
    put_label(c, WIDTH - RIGHT, HEIGHT - 6, "end");
}

static void put_plateaus(chart *c)
{
    const metric_history *m = c->metric;
    for (size_t i = 0; i < m->plateaus.count; i++) {
        const plateau own = m->plateaus.items[i];
        const double x = x_of(c, (double)own.first - 0.5), y = y_of(c, own.median);
        put_line(c, x, y, x_of(c, (double)own.end - 0.5), y,
                 "stroke=\"#f08a24\" stroke-width=\"2\"");
        if (i == 0)
            continue;
        put_line(c, x, TOP - 4, x, HEIGHT - BOTTOM, "stroke=\"#f08a24\" stroke-dasharray=\"4\"");
        buffer_add_str(&c->text, str_of(point_of(c->history, m, own.first)->label));
        put_label(c, x, TOP - 8, "middle");
    }
}

static void put_points(chart *c)
{
    const metric_history *m = c->metric;
    for (size_t i = 0; i < m->values.count && output_flow(c->out); i++) {
        putf(c->out, "<circle cx=\"%.0f\" cy=\"%.0f\" r=\"4\" fill=\"#3d86d6\"><title>",
             x_of(c, (double)i), y_of(c, m->values.items[i]));
        buffer_printf(&c->text, "%s: ", point_of(c->history, m, i)->label);
        add_amount(&c->text, m, m->values.items[i]);
        put_html_text(c->out, buffer_str(&c->text));
        c->text.len = 0;
        put(c->out, "</title></circle>\n");
    }
}

static void put_chart(output *out, const history *h, const metric_history *m)
{
    chart c = {out, h, m, .text.pool = out->text.pool};
    for (size_t i = 0; i < m->values.count; i++) {
        c.least = fmin(c.least, m->values.items[i]);
        c.most = fmax(c.most, m->values.items[i]);
    }
    if (c.most == c.least)
        c.most = 1;
    put(out, "<section>\n<h2>");
    put_html_text(out, column_title(&m->metric.metric));
    putf(out, "</h2>\n<svg viewBox=\"0 0 %d %d\" font-size=\"11\" style=\"max-width:1400px\">\n",
         WIDTH, HEIGHT);
    put_axes(&c);
    put_plateaus(&c);
    put_points(&c);
    put(out, "</svg>\n</section>\n");
}

void put_trend_html(output *out, const result *r)
{
    const history *h = r->for_layouts;
    buffer inputs = {.pool = out->text.pool}, points = {.pool = out->text.pool};
    describe_inputs(&inputs, r);
    buffer_printf(&points, "%zu points", h->points.count);
    if (r->range)
        buffer_printf(&points, ", range %s", r->range);
    put_html_start(out, r, buffer_str(&inputs), buffer_str(&points));
    put_html_warnings(out, r);
    put_html_findings(out, r);
    for (size_t i = 0; i < h->metrics.count; i++)
        put_chart(out, h, &h->metrics.items[i]);
    put(out, "</body>\n</html>\n");
}
