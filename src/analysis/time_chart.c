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

/* What a chart needs of a stack, close together. */
typedef struct {
    uint32_t parent;
    uint32_t frame;  /* as it is shown; NO_ID if it is hidden */
    uint32_t length; /* how many frames it has, which is its place in a chain */
    uint32_t depth;  /* how many of them are not hidden */
} chart_stack;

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

    size_t least_class; /* in the first replay: bars below it can no longer be kept */
    uint64_t bars_above;

    VEC(chart_stack) stacks;
    VEC(uint32_t) chain; /* the stack of the last sample, and before it those of its callers */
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

ALWAYS_INLINE chart_bar bar_at(chart_state *state, size_t depth)
{
    const int64_t zero = state->agg->trace->zero, start = state->levels.items[depth].start;
    return (chart_bar){start - zero,
                       state->now - zero,
                       state->now - start,
                       (uint32_t)depth,
                       0,
                       magnification_of(state, start, state->now)};
}

/* A bar never weighs more than its parent, so these two stop at the first that is too light. */

static void weigh_bars_from(chart_state *state, size_t depth)
{
    uint64_t *histogram = state->options->histogram;
    for (; depth < state->depth; depth++) {
        const chart_bar bar = bar_at(state, depth);
        const double weight = chart_bar_weight(&bar);
        if (weight < state->thinner.detail.least_weight)
            return;
        const size_t own = min_size(class_of(weight), WEIGHT_CLASSES - 1);
        histogram[own]++;
        state->bars_above += own > state->least_class;
        while (state->bars_above > state->options->asked->most_bars) {
            state->bars_above -= histogram[++state->least_class];
            if (state->least_class >= CLASSES_PER_DOUBLING)
                state->thinner.detail.least_weight = least_of_class(state->least_class);
        }
    }
}

static void write_bars_from(chart_state *state, size_t depth)
{
    size_t lost = depth;
    for (; lost < state->depth; lost++) {
        const chart_bar bar = bar_at(state, lost);
        if (chart_bar_weight(&bar) < state->thinner.detail.least_weight) {
            thinner_drop_nested(&state->thinner, &bar, (uint32_t)(state->depth - lost));
            break;
        }
    }
    while (lost-- > depth) {
        const chart_bar bar = bar_at(state, lost);
        write_bar(state, &bar, &state->levels.items[lost]);
    }
}

static void visit_bars_from(chart_state *state, size_t depth)
{
    for (size_t at = state->depth; at-- > depth;) {
        const level *own = &state->levels.items[at];
        const chart_bar bar = bar_at(state, at);
        state->options->visit(state->options->visitor_state, &bar,
                              &(bar_subject){state->is_sampled ? own->frame : NO_ID,
                                             buffer_str(&own->name), buffer_str(&own->url)});
    }
}

ALWAYS_INLINE void close_down_to(chart_state *state, size_t depth)
{
    if (state->depth <= depth)
        return;
    if (state->options->visit)
        visit_bars_from(state, depth);
    else if (state->options->histogram)
        weigh_bars_from(state, depth);
    else
        write_bars_from(state, depth);
    state->depth = depth;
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

/* A parent's id is below its children's. */
static bool learn_new_stacks(chart_state *state)
{
    aggregator *agg = state->agg;
    selection *chosen = agg->view->selection;
    for (uint32_t id = (uint32_t)state->stacks.count; id < stacks_so_far(agg); id++) {
        chart_stack added = {0};
        if (id != ROOT_STACK) {
            const call_stack own = *stack_in(agg, id);
            const chart_stack *parent = &state->stacks.items[own.parent];
            const bool is_hidden =
                chosen->filters_stacks && selection_hides_frame(chosen, own.frame);
            added = (chart_stack){own.parent,
                                  is_hidden ? NO_ID : trace_shown_frame(agg->trace, own.frame),
                                  parent->length + 1, parent->depth + !is_hidden};
        }
        if (!VEC_PUSH(agg->pool, state->stacks, added))
            return false;
    }
    return true;
}

/* Visits only the frames in which it differs from the last, however deep both are. */
static bool take_stack(chart_state *state, uint32_t stack)
{
    const chart_stack *stacks = state->stacks.items;
    const size_t length = stacks[stack].length, known = state->chain.count;
    if (!VEC_RESERVE(state->agg->pool, state->chain, length + 1) ||
        !VEC_COVER(state->agg->pool, state->levels, stacks[stack].depth))
        return false;
    uint32_t *links = state->chain.items;
    size_t place = length;
    for (; place > 0 && !(place <= known && links[place - 1] == stack);
         stack = stacks[stack].parent)
        links[--place] = stack;
    state->chain.count = length;
    for (level *own = &state->levels.items[stacks[stack].depth]; place < length; place++) {
        const chart_stack *added = &stacks[links[place]];
        if (added->frame == NO_ID)
            continue;
        if (added->depth <= state->depth && own->frame != added->frame)
            close_down_to(state, added->depth - 1);
        own++->frame = added->frame;
    }
    return true;
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    chart_state *state = agg->state;
    if (job_failed(agg->job) || !learn_new_stacks(state))
        return;
    for (const seen_sample *s = samples; s < samples + count; s++) {
        if (s->to <= s->from || s->stack == NO_ID || s->kind == STACK_IDLE)
            continue;
        if (!take_stack(state, s->stack))
            return;
        run_for(state, state->stacks.items[s->stack].depth, s->from, s->to);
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
