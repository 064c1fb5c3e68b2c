/* The metrics of -m: self, total or count over the functions that match, or else the slices;
 * and max or growth over the series of counters that match. */
#include <math.h>

#include "analysis/counters/counter_series.h"
#include "analysis/registry.h"
#include "replay/self_time.h"

typedef struct {
    int64_t value[METRIC_COUNT + 1];
    bool matched;
} metric_sums;

/* Medians and differences of these stay finite, and a summary can hold them. */
#define LARGEST_METRIC 1e300

enum { KNOWN = 1, MATCHES = 2, UNDER_MATCH = 4 };

typedef struct {
    VEC(uint8_t) frames, stacks; /* the bits above */
    metric_sums sampled, sliced;
    coverage covered;
    cell largest; /* over the counters */
} metric_state;

typedef struct {
    metric_state *metrics;
    size_t count, of_counters, summed;
    nest nest;     /* its keys are ids among `outcomes` */
    dict outcomes; /* which metrics a name matches, as a byte for each */
    id_map outcome_of_label;
    buffer scratch;
} custom_state;

static bool is_of_counters(const aggregator *agg, size_t index)
{
    return metric_is_of_counters(agg->options->metrics.items[index].kind);
}

/* Percentiles stay null; see query/percentiles.h. */
static bool is_summed(const aggregator *agg, size_t index)
{
    return agg->options->metrics.items[index].kind <= METRIC_COUNT;
}

static void begin(aggregator *agg)
{
    custom_state *state = agg->state;
    state->outcomes.pool = state->scratch.pool = agg->pool;
    state->count = agg->options->metrics.count;
    state->metrics = POOL_ARRAY(agg->pool, metric_state, state->count);
    for (size_t i = 0; state->metrics && i < state->count; i++) {
        state->metrics[i].largest = NULL_CELL;
        state->of_counters += is_of_counters(agg, i);
        state->summed += is_summed(agg, i);
    }
}

static void add_to(metric_sums *sums, metric_kind kind, int64_t amount)
{
    sums->value[kind] = sum_capped(sums->value[kind], amount);
}

static uint8_t match_stack(aggregator *agg, metric_state *m, const pattern *wanted, uint32_t stack)
{
    for (uint32_t next = (uint32_t)m->stacks.count; next <= stack; next++) {
        const call_stack *own = stack_in(agg, next);
        if (!VEC_COVER(agg->pool, m->frames, own->frame))
            return 0;
        uint8_t *frame = &m->frames.items[own->frame];
        if (!*frame && next != ROOT_STACK)
            *frame = KNOWN | (frame_matches(agg->trace, own->frame, wanted) &&
                                      !selection_hides_frame(agg->view->selection, own->frame)
                                  ? MATCHES | UNDER_MATCH
                                  : 0);
        if (!VEC_PUSH(agg->pool, m->stacks,
                      (uint8_t)(next == ROOT_STACK
                                    ? 0
                                    : *frame | (m->stacks.items[own->parent] & UNDER_MATCH))))
            return 0;
    }
    return m->stacks.items[stack];
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    custom_state *state = agg->state;
    for (size_t i = 0; i < state->count; i++) {
        metric_state *m = &state->metrics[i];
        if (!is_summed(agg, i))
            continue;
        for (const seen_sample *s = samples; s < samples + count; s++) {
            const uint8_t match =
                s->stack == NO_ID
                    ? 0
                    : match_stack(agg, m, agg->options->metrics.items[i].pattern, s->stack);
            m->sampled.matched |= (match & UNDER_MATCH) != 0;
            if (match & UNDER_MATCH)
                add_to(&m->sampled, METRIC_TOTAL, sample_weight(s));
            if ((match & MATCHES) && s->in_range) {
                add_to(&m->sampled, METRIC_SELF, sample_weight(s));
                add_to(&m->sampled, METRIC_COUNT, s->sample->count);
            }
        }
    }
}

static void spend(void *untyped, uint32_t outcome, int64_t from, int64_t to)
{
    custom_state *state = untyped;
    const char *matches = dict_str(&state->outcomes, outcome).ptr;
    for (size_t i = 0; i < state->count; i++)
        if (matches[i])
            add_to(&state->metrics[i].sliced, METRIC_SELF, to - from);
}

static uint32_t outcome_for(aggregator *agg, text_ref label)
{
    custom_state *state = agg->state;
    const uint32_t known = label.text.len ? NO_ID : id_map_get(&state->outcome_of_label, label.id);
    if (known != NO_ID)
        return known;
    state->scratch.len = 0;
    for (size_t i = 0; i < state->count; i++)
        if (!buffer_add_char(&state->scratch,
                             is_summed(agg, i) &&
                                 pattern_matches(agg->options->metrics.items[i].pattern,
                                                 trace_label_name(agg->trace, label))))
            return NO_ID;
    const uint32_t outcome = dict_add_str(&state->outcomes, buffer_str(&state->scratch));
    return label.text.len ? outcome
                          : id_map_set(&state->outcome_of_label, agg->pool, label.id, outcome);
}

static void add_slice(aggregator *agg, const slice *s)
{
    custom_state *state = agg->state;
    if (state->summed == 0)
        return;
    const uint32_t outcome = outcome_for(agg, slice_of(s).label);
    if (outcome == NO_ID)
        return;
    for (size_t i = 0; i < state->count; i++) {
        metric_state *m = &state->metrics[i];
        if (!dict_str(&state->outcomes, outcome).ptr[i])
            continue;
        m->sliced.matched = true;
        add_to(&m->sliced, METRIC_TOTAL, coverage_add(&m->covered, s));
        add_to(&m->sliced, METRIC_COUNT, s->in_range);
    }
    nest_advance(&state->nest, s, spend, state);
    nest_push(&state->nest, agg->pool, s, outcome);
}

static void end_thread(aggregator *agg)
{
    custom_state *state = agg->state;
    nest_end_thread(&state->nest, spend, state);
    for (size_t i = 0; i < state->count; i++)
        state->metrics[i].covered = (coverage){0};
}

/* Rounded to the 15 digits that both values are exact to, so that 0.3 less 0.1 is 0.2. */
static double growth_of(const series_values *v)
{
    const double size = fmax(fabs(v->first), fabs(v->last)), growth = v->last - v->first;
    if (size < 1e-7 || size >= 1e14)
        return growth;
    const double scale = pow(10, 14 - floor(log10(size)));
    return round(growth * scale) / scale;
}

static void add_series(aggregator *agg, const counter_series *s)
{
    custom_state *state = agg->state;
    buffer *name = &state->scratch;
    if (!buffer_set(name, s->name) || !buffer_add_char(name, '.') || !buffer_add_str(name, s->key))
        return;
    for (size_t i = 0; i < state->count; i++) {
        const custom_metric *asked = &agg->options->metrics.items[i];
        if (!is_of_counters(agg, i) || !pattern_matches(asked->pattern, buffer_str(name)))
            continue;
        const double value = asked->kind == METRIC_MAX ? s->values.max : growth_of(&s->values);
        state->metrics[i].largest =
            larger_cell(&agg->out->columns[i], state->metrics[i].largest,
                        cell_real(fmax(-LARGEST_METRIC, fmin(value, LARGEST_METRIC))));
    }
}

static void finish(aggregator *agg)
{
    const custom_state *state = agg->state;
    if (state->of_counters)
        for_each_series(agg, SERIES_OF_ALL_THREADS, add_series);
    cell *row = POOL_ARRAY(agg->pool, cell, state->count);
    for (size_t i = 0; row && i < state->count; i++) {
        const metric_sums *sums = state->metrics[i].sampled.matched ? &state->metrics[i].sampled
                                                                    : &state->metrics[i].sliced;
        row[i] = !is_summed(agg, i)
                     ? state->metrics[i].largest
                     : cell_number(sums->matched ? sums->value[agg->options->metrics.items[i].kind]
                                                 : UNKNOWN);
    }
    if (row && state->count)
        table_add(agg->out, row);
}

const analysis custom_totals = {
    .adds_custom_metrics = true,
    .first_column = STAT_COLUMNS,
    .needs = NEED_SLICES | NEED_NAMES | NEED_SAMPLES,
    .from_zero = true,
    .state_size = sizeof(custom_state),
    .slice_classes = IS_ANY,
    .on_begin = begin,
    .on_slice = add_slice,
    .on_samples = add_samples,
    .on_thread_end = end_thread,
    .on_end = finish,
};
