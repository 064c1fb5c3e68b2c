/* A trend in words, and as text: for each metric a sparkline, and then its steps. */
#include <math.h>

#include "command/check/wording.h"
#include "command/trend/history.h"
#include "render/cells.h"
#include "render/heading.h"
#include "render/text.h"

enum { MOST_BARS = 60 };

bool add_amount(buffer *out, const metric_history *m, double amount)
{
    const column *c = &m->metric.metric;
    return unit_of(c) != &no_unit ? add_readable_cell(out, c, cell_number(llround(amount)))
                                  : add_readable_real(out, amount);
}

/* Where there are more points than bars, a bar is the mean of several. The scale spans at least a
 * fifth of the values, so that a little noise stays flat. */
static void add_bars(buffer *out, const metric_history *m)
{
    const size_t count = m->values.count, bars = min_size(count, MOST_BARS);
    double heights[MOST_BARS] = {0}, least = INFINITY, most = -INFINITY;
    for (size_t bar = 0; bar < bars; bar++) {
        const size_t first = bar * count / bars, end = (bar + 1) * count / bars;
        for (size_t i = first; i < end; i++)
            heights[bar] += m->values.items[i] / (double)(end - first);
        least = fmin(least, heights[bar]);
        most = fmax(most, heights[bar]);
    }
    const double scale = fmax(most - least, fabs(most) / 5);
    for (size_t bar = 0; bar < bars; bar++)
        buffer_printf(out, "\xe2\x96%c",
                      (char)(0x81 + (scale > 0 ? lround(7 * (heights[bar] - least) / scale) : 0)));
}

void say_history(history *h, const metric_history *m)
{
    findings *f = &h->query->result.findings;
    const size_t steps = m->shape.plateaus.count - 1;
    findings_add_name(f, column_title(&m->metric.metric), 0);
    buffer_add_str(&f->words, STR(": "));
    add_amount(&f->words, m, VEC_LAST(m->values));
    buffer_add_str(&f->words, STR(" at the latest point"));
    if (steps)
        buffer_printf(&f->words, ", after %zu step%s", steps, steps == 1 ? "" : "s");
    if (m->shape.unconfirmed.end)
        buffer_add_str(&f->words, STR(", with an unconfirmed change"));
    else if (m->shape.drifts)
        buffer_add_str(&f->words, STR(", with a drift and no step"));
    else if (!steps)
        buffer_add_str(&f->words, m->values.count < 2 * (size_t)LASTING_POINTS
                                      ? STR(", with too few points to tell a small step from noise")
                                      : STR(", with no lasting step"));
    findings_end(f, "Metric", FINDING_PLAIN, NULL);
    findings_add_name(f, str_of(point_of(h, m, 0)->label), 0);
    buffer_add_char(&f->words, ' ');
    add_bars(&f->words, m);
    buffer_add_char(&f->words, ' ');
    findings_add_name(f, str_of(point_of(h, m, m->values.count - 1)->label), 0);
    findings_end(f, NULL, FINDING_SPARKLINE, NULL);
}

static void say_cause(findings *f, const table *t, const cell *row)
{
    describe_suspects_section(&f->words, row);
    findings_add_name(f, text_of(row[SUSPECT_NAME]), 0);
    if (text_of(row[SUSPECT_URL]).len && buffer_add_char(&f->words, ' '))
        add_source_location(&f->words, t, row);
    buffer_add_str(&f->words, STR("   "));
    add_readable_cell(&f->words, &t->columns[SUSPECT_VALUE], row[SUSPECT_BASE]);
    buffer_add_str(&f->words, STR(" to "));
    add_readable_cell(&f->words, &t->columns[SUSPECT_VALUE], row[SUSPECT_VALUE]);
    findings_end(f, NULL, FINDING_DETAIL, NULL);
}

void say_change(history *h, const metric_history *m, const level_change *change, table *causes,
                str evidence)
{
    static const char *const labels[] = {
        [CHANGE_STEP] = "Step", [CHANGE_UNCONFIRMED] = "Lately", [CHANGE_DRIFT] = "Drift"};
    findings *f = &h->query->result.findings;
    const double from = change->before.median, to = change->after.median;
    if (h->metrics.count > 1) {
        findings_add_name(f, column_title(&m->metric.metric), 0);
        buffer_add_char(&f->words, ' ');
    }
    if (from != 0)
        buffer_printf(&f->words, "%+.0f%% ", 100 * (to - from) / fabs(from));
    if (change->kind == CHANGE_DRIFT) {
        buffer_printf(&f->words, "over all %zu points", m->values.count);
    } else {
        buffer_add_str(&f->words, STR("at "));
        findings_add_name(f, str_of(point_of(h, m, change->after.first)->label), 0);
    }
    buffer_add_str(&f->words, STR(", from "));
    add_amount(&f->words, m, from);
    buffer_add_str(&f->words, STR(" to "));
    add_amount(&f->words, m, to);
    if (change->kind == CHANGE_UNCONFIRMED)
        buffer_printf(&f->words, ": unconfirmed, after %zu of the %d points that a step takes",
                      change->after.end - change->after.first, LASTING_POINTS);
    findings_end(f, labels[change->kind], to > from ? FINDING_CAUTION : FINDING_PLAIN, NULL);
    table_cursor c = table_open(causes);
    for (const cell *row; (row = table_next(&c));)
        say_cause(f, causes, row);
    buffer_add_str(&f->words, evidence);
    findings_end(f, NULL, FINDING_COMMAND, NULL);
}

void put_trend_text(output *out, const result *r)
{
    put_heading(out, r);
    put(out, "\n");
    put_findings(out, &r->findings, 0, r->findings.all.count);
}
