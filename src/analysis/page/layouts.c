/* list layouts, list reflows, and their totals. A layout is forced if a script is open above it. */
#include "analysis/registry.h"
#include "base/sort.h"
#include "replay/hottest.h"

typedef struct {
    int64_t count, total;
} reflow_totals;

/* A forced layout without a recorded stack, until it is known whether a sample starts inside it. */
typedef struct {
    int64_t end, time_in_range;
    uint32_t culprit_otherwise;
} unblamed_layout;

typedef struct {
    int64_t script_start, script_until; /* of the outermost */
    uint32_t sampled;                   /* the function of the last sample, or NO_ID */
    int64_t sampled_at;
    VEC(unblamed_layout) unblamed;
    VEC(reflow_totals) by_culprit; /* by frame */
    reflow_totals unblamable;
    int64_t layouts;
    reflow_totals forced;
} layout_state;

static void begin_thread(aggregator *agg)
{
    layout_state *state = agg->state;
    state->script_until = state->sampled_at = INT64_MIN;
}

/* Every slice passes through here, to keep track of the scripts. */
static bool is_forced(layout_state *state, const slice *s)
{
    if ((s->classes & RUNS_SCRIPT) && s->start >= state->script_until)
        state->script_start = s->start;
    if (s->classes & RUNS_SCRIPT)
        state->script_until = max64(state->script_until, s->end);
    return (s->classes & (IS_LAYOUT | IS_STYLE)) && s->start < state->script_until;
}

static void add_reflow(reflow_totals *totals, int64_t time)
{
    totals->count++;
    totals->total = sum_capped(totals->total, time);
}

static const column layout_columns[] = {
    PATH_COLUMN,
    START_COLUMN,
    DUR_COLUMN,
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"elements", COLUMN_INTEGER, MERGE_FIRST},
    {"forced", COLUMN_BOOL, MERGE_FIRST},
};

static void list_layout(aggregator *agg, const slice *s)
{
    const bool forced = is_forced(agg->state, s);
    if (s->in_range && !(s->classes & RUNS_SCRIPT))
        table_add(agg->out,
                  (cell[]){path_cell(agg), start_cell(agg, s->start),
                           cell_number(s->end - s->start), label_cell(agg, slice_of(s).label),
                           cell_number(detail_of(s).elements), cell_number(forced)});
}

const analysis list_layouts = {
    IN_TIME_ORDER,
    .name = "layouts",
    .order = ROWS_SORTED_BY_THREAD,
    .summary = "style, layout and paint, with element counts",
    .recorded_by = "the category devtools.timeline",
    COLUMNS(layout_columns),
    .needs = NEED_SLICES | NEED_LAYOUT_SIZES,
    .state_size = sizeof(layout_state),
    .slice_classes = RUNS_SCRIPT | IS_LAYOUT | IS_STYLE | IS_PAINT,
    .on_thread = begin_thread,
    .on_slice = list_layout,
    .reach = LOOKS_AT_OVERLAPS,
};

static const column reflow_columns[] = {
    {"path", COLUMN_TEXT, MERGE_KEY, ROLE_PATH},
    {"function", COLUMN_TEXT, MERGE_KEY, ROLE_FUNCTION},
    {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_KEY, ROLE_LINE},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    {"column", COLUMN_INTEGER, MERGE_FIRST, ROLE_COLUMN},
};

static void charge(aggregator *agg, uint32_t culprit, int64_t time)
{
    layout_state *state = agg->state;
    if (culprit == NO_ID)
        add_reflow(&state->unblamable, time);
    else if (VEC_COVER(agg->pool, state->by_culprit, culprit))
        add_reflow(&state->by_culprit.items[culprit], time);
}

/* `next` is the first sample after the starts of the waiting layouts, or NULL for none in time. */
static void settle_last_layout(aggregator *agg, const seen_sample *next)
{
    layout_state *state = agg->state;
    const unblamed_layout layout = state->unblamed.items[--state->unblamed.count];
    const bool is_inside = next && next->sample->time < layout.end;
    charge(agg, is_inside ? sample_function(agg->view, next) : layout.culprit_otherwise,
           layout.time_in_range);
}

static void note_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    layout_state *state = agg->state;
    while (state->unblamed.count)
        settle_last_layout(agg, samples);
    state->sampled = sample_function(agg->view, &samples[count - 1]);
    state->sampled_at = samples[count - 1].sample->time;
}

static void blame(aggregator *agg, const slice *s)
{
    layout_state *state = agg->state;
    while (state->unblamed.count && VEC_LAST(state->unblamed).end <= s->start)
        settle_last_layout(agg, NULL);
    if (!is_forced(state, s) || !s->in_range)
        return;
    const uint32_t recorded = detail_of(s).frame;
    if (recorded != NO_ID)
        charge(agg, trace_shown_frame(agg->trace, recorded), s->to - s->from);
    else if (state->sampled_at == s->start)
        charge(agg, state->sampled, s->to - s->from);
    else
        (void)VEC_PUSH(
            agg->pool, state->unblamed,
            (unblamed_layout){s->end, s->to - s->from,
                              state->sampled_at >= state->script_start ? state->sampled : NO_ID});
}

static void end_thread(aggregator *agg)
{
    while (((layout_state *)agg->state)->unblamed.count)
        settle_last_layout(agg, NULL);
}

static void list_culprit(aggregator *agg, call_frame f, reflow_totals totals)
{
    if (totals.count)
        table_add(agg->out, (cell[]){path_cell(agg), cell_text(f.name), cell_text(f.url),
                                     cell_position(f.line), cell_number(totals.count),
                                     cell_number(totals.total), cell_position(f.column)});
}

static int compare_frames(uint32_t a, uint32_t b, const void *frames)
{
    return frame_compare(dict_get(frames, a), dict_get(frames, b));
}

static bool is_on_same_line(call_frame a, call_frame b)
{
    return a.line == b.line && str_equal(a.name, b.name) && str_equal(a.url, b.url);
}

/* Culprits that differ only in their column make one row, which shows the heaviest. */
static void list_culprits(aggregator *agg)
{
    const layout_state *state = agg->state;
    list_culprit(agg, shown_frame(agg, NO_ID), state->unblamable);
    VEC(uint32_t) frames = {0};
    for (uint32_t frame = 0; frame < state->by_culprit.count; frame++)
        if (state->by_culprit.items[frame].count && !VEC_PUSH(agg->pool, frames, frame))
            return;
    if (!frames.count ||
        !sort_ids(agg->pool, frames.items, frames.count, compare_frames, &agg->trace->frames))
        return;
    for (size_t i = 0; i < frames.count;) {
        call_frame shown = trace_frame(agg->trace, frames.items[i]);
        reflow_totals line = {0};
        for (int64_t heaviest = -1; i < frames.count; i++) {
            const call_frame f = trace_frame(agg->trace, frames.items[i]);
            const reflow_totals own = state->by_culprit.items[frames.items[i]];
            if (!is_on_same_line(f, shown))
                break;
            shown = own.total > heaviest ? f : shown;
            heaviest = max64(heaviest, own.total);
            line = (reflow_totals){line.count + own.count, sum_capped(line.total, own.total)};
        }
        list_culprit(agg, shown, line);
    }
}

const analysis list_reflows = {
    .id = "list_reflows",
    .command = "list",
    .name = "reflows",
    .summary = "forced style and layout, by the function that caused it",
    .recorded_by =
        "the categories devtools.timeline and disabled-by-default-devtools.timeline.stack",
    COLUMNS(reflow_columns),
    .sort_by = ROLE_TOTAL,
    .weigh_by = ROLE_TOTAL,
    .combine = COMBINE_SUM,
    .needs = NEED_SLICES | NEED_SAMPLES | NEED_CULPRITS,
    .features = HAS_FUNCTIONS,
    .state_size = sizeof(layout_state),
    .slice_classes = RUNS_SCRIPT | IS_LAYOUT | IS_STYLE,
    .on_thread = begin_thread,
    .on_slice = blame,
    .on_samples = note_samples,
    .on_thread_end = end_thread,
    .on_end = list_culprits,
};

static void add_to_totals(aggregator *agg, const slice *s)
{
    layout_state *state = agg->state;
    if (is_forced(state, s) && s->in_range)
        add_reflow(&state->forced, s->to - s->from);
    state->layouts += (s->classes & IS_LAYOUT) && s->in_range;
}

static void finish_totals(aggregator *agg)
{
    const layout_state *state = agg->state;
    if (state->layouts || state->forced.count ||
        (agg->trace->has_timeline && agg->trace->page.main_thread != NO_ID))
        table_add(agg->out, (cell[]){cell_number(state->layouts), cell_number(state->forced.count),
                                     cell_number(state->forced.total)});
}

const analysis layout_totals = {
    STAT_COMPONENT(STAT_LAYOUTS, STAT_REFLOW),
    .needs = NEED_SLICES,
    .from_zero = true,
    .state_size = sizeof(layout_state),
    .slice_classes = RUNS_SCRIPT | IS_LAYOUT | IS_STYLE,
    .on_thread = begin_thread,
    .on_slice = add_to_totals,
    .reach = LOOKS_AT_OVERLAPS,
    .on_end = finish_totals,
};
