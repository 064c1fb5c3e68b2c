/* top --by line: self time by the line that was running. A trace gives each sample its line; a
 * .cpuprofile gives each node its ticks by line. */
#include "analysis/registry.h"
#include "replay/stack_times.h"
#include "trace/source_maps.h"

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_KEY, ROLE_LINE},
    {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
};

/* The time of a stack's samples that have no line of their own. Its ticks share that out. */
typedef struct {
    int64_t self, ticks;
    int64_t ticks_given; /* so far */
    bool sampled;
} stack_share;

typedef struct {
    VEC(stack_share) shares;
    VEC(uint32_t) touched;
    dict places; /* as frames, with the id of the function for a name */
    VEC(int64_t) times;
} line_state;

static void add_time(aggregator *agg, uint32_t stack, uint32_t line, uint32_t in_line, int64_t time)
{
    line_state *state = agg->state;
    const call_stack *own = stack_in(agg, stack);
    state->places.pool = agg->pool;
    const uint32_t place =
        dict_add(&state->places,
                 frame_to_key((call_frame){BYTES_OF(own->frame), .line = line, .column = in_line}));
    if (place != NO_ID && VEC_COVER(agg->pool, state->times, place))
        state->times.items[place] = sum_capped(state->times.items[place], time);
    if (own->kind != STACK_IDLE)
        agg->out->whole = sum_capped(agg->out->whole, time);
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    line_state *state = agg->state;
    for (const seen_sample *s = samples; s < samples + count; s++) {
        const uint32_t stack = s->sample->stack;
        if (!sample_counts(s) || s->stack == ROOT_STACK)
            continue;
        if (s->stack != stack) {
            /* The line of a hidden frame says nothing about its caller. */
            add_time(agg, s->stack, 0, 0, sample_weight(s));
        } else if (s->sample->line && sample_kind(agg->view, s) == STACK_CODE) {
            add_time(agg, stack, s->sample->line, s->sample->column, sample_weight(s));
        } else if (VEC_COVER(agg->pool, state->shares, stack) &&
                   (state->shares.items[stack].sampled ||
                    VEC_PUSH(agg->pool, state->touched, stack))) {
            state->shares.items[stack].sampled = true;
            state->shares.items[stack].self += sample_weight(s);
        }
    }
}

static stack_share *share_of(const aggregator *agg, const line_ticks *ticks)
{
    const line_state *state = agg->state;
    return ticks->ticks && ticks->node < state->shares.count &&
                   stack_in(agg, ticks->node)->kind == STACK_CODE &&
                   state->shares.items[ticks->node].sampled
               ? &state->shares.items[ticks->node]
               : NULL;
}

static void end_thread(aggregator *agg)
{
    line_state *state = agg->state;
    const profile *p = trace_profile_of(agg->trace, agg->thread);
    const size_t count = p ? p->tree->ticks.count : 0;
    for (size_t i = 0; i < count; i++) {
        stack_share *share = share_of(agg, &p->tree->ticks.items[i]);
        if (share)
            share->ticks += p->tree->ticks.items[i].ticks;
    }
    for (size_t i = 0; i < count; i++) {
        const line_ticks *ticks = &p->tree->ticks.items[i];
        stack_share *share = share_of(agg, ticks);
        if (!share)
            continue;
        /* Rounding the running sum, and not each part, makes the parts add up to the whole. */
        const int64_t given = scale_by(share->self, share->ticks_given, share->ticks);
        share->ticks_given += ticks->ticks;
        add_time(agg, ticks->node, ticks->line, 0,
                 scale_by(share->self, share->ticks_given, share->ticks) - given);
    }
    for (; state->touched.count; state->touched.count--) {
        stack_share *share = &state->shares.items[VEC_LAST(state->touched)];
        if (share->ticks == 0)
            add_time(agg, VEC_LAST(state->touched), 0, 0, share->self);
        *share = (stack_share){0};
    }
}

static uint32_t frame_of_place(const line_state *state, uint32_t place)
{
    uint32_t frame;
    memcpy(&frame, dict_str(&state->places, place).ptr, sizeof frame);
    return frame;
}

/* The rows may repeat a key; adding up is the same step as for several files. */
static void finish(aggregator *agg)
{
    line_state *state = agg->state;
    const size_t count = state->times.count;
    script_position *positions = POOL_ARRAY(agg->pool, script_position, count);
    for (uint32_t place = 0; positions && place < count; place++) {
        const call_frame function = trace_frame(agg->trace, frame_of_place(state, place));
        const call_frame running = frame_from_key(dict_get(&state->places, place));
        const uint32_t line = running.line, in_line = running.column;
        /* In a minified script a line alone says less than the function's own position. */
        const bool as_function = line == 0 || (in_line == 0 && line == function.line);
        positions[place].generated =
            as_function ? function : (call_frame){function.name, function.url, line, in_line};
    }
    if (!positions ||
        !source_maps_look_up(agg->trace, positions, count, &(dict){.pool = agg->pool}, NULL))
        return;
    for (uint32_t place = 0; place < count; place++) {
        const call_frame *where =
            positions[place].mapped ? &positions[place].original : &positions[place].generated;
        table_add(agg->out, (cell[]){cell_text(shown_frame(agg, frame_of_place(state, place)).name),
                                     cell_text(where->url), cell_position(where->line),
                                     cell_number(state->times.items[place])});
    }
}

const analysis top_lines = {
    .command = "top",
    .name = "line",
    .summary = "sampled self time by source line",
    .recorded_by = SAMPLES_RECORDED_BY,
    COLUMNS(columns),
    .sort_by = ROLE_SELF,
    .weigh_by = ROLE_SELF,
    .combine = COMBINE_SUM,
    .needs = NEED_SAMPLES | NEED_LINES,
    .features = HAS_FUNCTIONS,
    .state_size = sizeof(line_state),
    .reach = LOOKS_IN_RANGE,
    .on_samples = add_samples,
    .on_thread_end = end_thread,
    .on_end = finish,
};
