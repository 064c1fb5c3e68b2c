#include "analysis/time_chart.h"

#include <math.h>

#include "analysis/build/slice_subjects.h"
#include "filter/native_samples.h"
#include "replay/self_time.h"
#include "replay/stack_times.h"

/* The histogram has this many classes for each doubling of the weight. */
enum { CLASSES_PER_DOUBLING = 4, WEIGHT_CLASSES = 128 * CLASSES_PER_DOUBLING };

/* The grain is the recording's length over this share of the bars, which bounds the fillers. */
enum { BARS_PER_GRAIN = 8 };

/* The options of both replays. */
typedef struct {
    const chart_request *asked;
    uint64_t *histogram; /* for the first replay; else NULL */
    chart_detail detail; /* for the second */
    bar_visitor *visit;  /* takes the place of both; or NULL */
    void *visitor_state;
} chart_options;

typedef struct {
    int64_t start;
    uint32_t frame;   /* of a sample */
    buffer name, url; /* of a slice */
} level;

typedef struct {
    uint32_t stack;
    uint32_t depth; /* how many of its frames are not hidden */
} chain_link;

typedef struct {
    aggregator *agg;
    const chart_options *options;
    range *clock;
    bool is_sampled;

    VEC(level) levels; /* the first `depth` are open bars */
    size_t depth;
    int64_t now; /* where the open bars end so far */
    bar_thinner thinner;
    chart_focus even; /* a stretch in which no focus starts or ends */

    VEC(chain_link) chain; /* the stack of the last sample, and before it those of its callers */
    id_map places;         /* by stack: where it last stood in the chain */
    VEC(uint32_t) fresh;   /* the stacks that a sample adds to it, innermost first */
    nest nest;
    subject_finder subjects;
} chart_state;

/* Bars */

static double magnification_of(chart_state *state, int64_t start, int64_t end)
{
    if (start >= state->even.start && end <= state->even.end)
        return state->even.magnification;
    const chart_request *asked = state->options->asked;
    double most = 1;
    state->even = (chart_focus){INT64_MIN, INT64_MAX, 1};
    for (size_t i = 0; i < asked->focus_count; i++) {
        const chart_focus *f = &asked->foci[i];
        if (f->start < end && f->end > start)
            most = fmax(most, f->magnification);
        if (f->start <= end && f->end > end)
            state->even.magnification = fmax(state->even.magnification, f->magnification);
        const int64_t edges[] = {f->start, f->end};
        for (size_t k = 0; k < COUNT_OF(edges); k++) {
            if (edges[k] <= end)
                state->even.start = max64(state->even.start, edges[k]);
            else
                state->even.end = min64(state->even.end, edges[k]);
        }
    }
    return most;
}

/* Class c holds the weights from least_of_class(c) on. Only exact steps are used, so that every
 * machine keeps the same bars. */
static size_t class_of(double weight)
{
    int exponent;
    const double fraction = frexp(weight, &exponent);
    return weight < 1 ? 0
                      : (size_t)exponent * CLASSES_PER_DOUBLING +
                            (size_t)((2 * fraction - 1) * CLASSES_PER_DOUBLING);
}

static double least_of_class(size_t index)
{
    return ldexp(1 + (double)(index % CLASSES_PER_DOUBLING) / CLASSES_PER_DOUBLING,
                 (int)(index / CLASSES_PER_DOUBLING) - 1);
}

static void write_fillers(chart_state *state)
{
    for (size_t i = 0; i < state->thinner.fillers.count; i++)
        chart_bar_add(state->agg->out, &state->thinner.fillers.items[i], (call_frame){0}, NULL_CELL,
                      state->is_sampled);
    state->thinner.fillers.count = 0;
}

static void write_bar(chart_state *state, const chart_bar *bar, const level *own)
{
    aggregator *agg = state->agg;
    write_fillers(state);
    if (state->is_sampled)
        chart_bar_add(agg->out, bar, stack_frame(agg->view->selection->stacks, own->frame),
                      frame_kind_cell(agg, own->frame), true);
    else
        chart_bar_add(agg->out, bar, (call_frame){buffer_str(&own->name), buffer_str(&own->url)},
                      NULL_CELL, false);
}

static void close_down_to(chart_state *state, size_t depth)
{
    const int64_t zero = state->agg->trace->zero;
    while (state->depth > depth) {
        const level *own = &state->levels.items[--state->depth];
        const chart_bar bar = {own->start - zero,
                               state->now - zero,
                               state->now - own->start,
                               (uint32_t)state->depth,
                               0,
                               magnification_of(state, own->start, state->now)};
        if (state->options->visit)
            state->options->visit(state->options->visitor_state, &bar,
                                  &(bar_subject){state->is_sampled ? own->frame : NO_ID,
                                                 buffer_str(&own->name), buffer_str(&own->url)});
        else if (state->options->histogram)
            state->options
                ->histogram[min_size(class_of(chart_bar_weight(&bar)), WEIGHT_CLASSES - 1)]++;
        else if (thinner_keeps(&state->thinner, &bar))
            write_bar(state, &bar, own);
    }
}

/* The first `depth` levels run from `from` to `to` on the range's clock. A gap ends all bars. */
static void run_for(chart_state *state, size_t depth, int64_t from, int64_t to)
{
    range *clock = state->clock;
    close_down_to(state, depth);
    while (from < to) {
        const stretch own =
            clock->count <= 1 ? clock->last : range_locate(clock, range_time_at(clock, from));
        const int64_t start = own.start + (from - own.before),
                      length = max64(min64(to - from, own.end - start), 1);
        from += length;
        if (start + length <= state->now)
            continue;
        if (start > state->now)
            close_down_to(state, 0);
        for (; state->depth < depth; state->depth++)
            state->levels.items[state->depth].start = max64(start, state->now);
        state->now = start + length;
    }
}

/* Samples */

static size_t depth_of_chain(const chart_state *state)
{
    return state->chain.count ? VEC_LAST(state->chain).depth : 0;
}

static bool extend_chain(chart_state *state, uint32_t stack)
{
    aggregator *agg = state->agg;
    selection *chosen = agg->view->selection;
    const uint32_t frame = stack_in(agg, stack)->frame;
    size_t depth = depth_of_chain(state);
    if (!(chosen->filters_stacks && selection_hides_frame(chosen, frame))) {
        if (!VEC_COVER(agg->pool, state->levels, depth))
            return false;
        if (state->levels.items[depth].frame != trace_shown_frame(agg->trace, frame))
            close_down_to(state, depth);
        state->levels.items[depth++].frame = trace_shown_frame(agg->trace, frame);
    }
    return id_map_set(&state->places, agg->pool, stack, (uint32_t)state->chain.count) != NO_ID &&
           VEC_PUSH(agg->pool, state->chain, (chain_link){stack, (uint32_t)depth});
}

/* Visits only the frames in which it differs from the last, however deep both are. */
static bool take_stack(chart_state *state, uint32_t stack)
{
    size_t shared = 0;
    for (; stack != ROOT_STACK; stack = stack_in(state->agg, stack)->parent) {
        const uint32_t place = id_map_get(&state->places, stack);
        if (place < state->chain.count && state->chain.items[place].stack == stack) {
            shared = (size_t)place + 1;
            break;
        }
        if (!VEC_PUSH(state->agg->pool, state->fresh, stack))
            return false;
    }
    state->chain.count = shared;
    while (state->fresh.count)
        if (!extend_chain(state, state->fresh.items[--state->fresh.count]))
            return false;
    return true;
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    chart_state *state = agg->state;
    for (const seen_sample *s = samples; s < samples + count; s++) {
        if (s->to <= s->from || s->stack == NO_ID || sample_kind(agg->view, s) == STACK_IDLE)
            continue;
        if (job_failed(agg->job) || !take_stack(state, s->stack))
            return;
        run_for(state, depth_of_chain(state), s->from, s->to);
    }
}

/* Slices */

static void spend(void *state, uint32_t depth, int64_t from, int64_t to)
{
    run_for(state, (size_t)depth + 1, from, to);
}

static void add_slice(aggregator *agg, const slice *s)
{
    chart_state *state = agg->state;
    if (!s->in_range)
        return;
    nest_advance(&state->nest, s, spend, state);
    const size_t depth = state->nest.open.count;
    close_down_to(state, depth);
    if (!VEC_COVER(agg->pool, state->levels, depth))
        return;
    nest_push(&state->nest, agg->pool, s, (uint32_t)depth);
    if (state->options->histogram)
        return;
    const call_frame frame =
        state->options->asked->by_subject
            ? slice_as_frame(&state->subjects, s)
            : (call_frame){trace_label_name(agg->trace, slice_of(s).label), STR("")};
    level *own = &state->levels.items[depth];
    own->name.pool = own->url.pool = agg->pool;
    buffer_set(&own->name, frame.name);
    buffer_set(&own->url, frame.url);
}

/* The replays */

static void begin_thread(aggregator *agg)
{
    const chart_options *options = agg->question->argument;
    const bool is_sampled = agg->analysis->on_samples != NULL;
    *(chart_state *)agg->state = (chart_state){
        .agg = agg,
        .options = options,
        .clock = !is_sampled ? agg->ranges.slices
                 : thread_has_only_samples(agg->view->selection, agg->thread)
                     ? agg->ranges.samples
                     : view_native_range(agg->view, agg->ranges),
        .is_sampled = is_sampled,
        .now = INT64_MIN,
        .thinner = {agg->pool, options->detail},
        .subjects = subject_finder_of(agg),
    };
}

static void end_thread(aggregator *agg)
{
    chart_state *state = agg->state;
    nest_end_thread(&state->nest, spend, state);
    close_down_to(state, 0);
    write_fillers(state);
}

#define CHART                                                                                      \
    .state_size = sizeof(chart_state), .on_thread = begin_thread, .on_thread_end = end_thread,     \
    .reach = LOOKS_IN_RANGE

static const analysis chart_of_samples = {CHART, .needs = NEED_SAMPLES, .on_samples = add_samples};
static const analysis chart_of_slices = {CHART, .needs = NEED_SLICES | NEED_NAMES,
                                         .slice_classes = IS_ANY, .on_slice = add_slice};

static double least_weight_for(const uint64_t *histogram, uint64_t most_bars)
{
    uint64_t bars = 0;
    for (size_t i = WEIGHT_CLASSES; i-- > 0;)
        if ((bars += histogram[i]) > most_bars)
            return least_of_class(max_size(i + 1, CLASSES_PER_DOUBLING));
    return 0;
}

static bool replay_chart(const view *v, chart_options *options, table *bars)
{
    const bool is_sampled = options->asked->of_stacks;
    const question q = {is_sampled ? &chart_of_samples : &chart_of_slices, &USUAL_SETTINGS,
                        .native = is_sampled ? NATIVE_WHERE_BOTH : NATIVE_NOWHERE,
                        .argument = options};
    return replay_questions(v, &q, &bars, 1);
}

bool time_chart_visit(const view *v, const chart_request *asked, bar_visitor *visit, void *state)
{
    table *unused = table_create(v->job, chart_bar_columns, CHART_BAR_COLUMN_COUNT, NULL);
    const bool ok =
        unused &&
        replay_chart(v, &(chart_options){asked, .visit = visit, .visitor_state = state}, unused);
    table_destroy(unused);
    return ok;
}

bool time_chart_run(const view *v, const chart_request *asked, table *bars, chart_detail *detail)
{
    uint64_t histogram[WEIGHT_CLASSES] = {0};
    chart_options options = {.asked = asked, .histogram = histogram};
    if (!replay_chart(v, &options, bars))
        return false;
    const double length =
        (double)(range_time_at(v->range, view_end(v)) - range_time_at(v->range, view_start(v)));
    detail->least_weight = least_weight_for(histogram, asked->most_bars);
    detail->grain = fmax(detail->least_weight, length * BARS_PER_GRAIN / (double)asked->most_bars);
    options.histogram = NULL;
    options.detail = *detail;
    return replay_chart(v, &options, bars);
}
