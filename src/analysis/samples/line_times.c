#include "analysis/samples/line_times.h"

/* A place is kept as a frame, with the id of its function for a name. */
static void add_time(aggregator *agg, uint32_t stack, uint32_t line, uint32_t in_line, int64_t time)
{
    line_times *state = agg->state;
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

void line_times_add(aggregator *agg, const seen_sample *samples, size_t count)
{
    line_times *state = agg->state;
    for (const seen_sample *s = samples; s < samples + count; s++) {
        const uint32_t stack = s->sample->stack;
        if (!sample_counts(s) || s->stack == ROOT_STACK)
            continue;
        if (s->stack != stack) {
            /* The line of a hidden frame says nothing about its caller. */
            add_time(agg, s->stack, 0, 0, sample_weight(s));
        } else if (s->sample->line && s->kind == STACK_CODE) {
            add_time(agg, stack, s->sample->line, s->sample->column, sample_weight(s));
        } else if (VEC_COVER(agg->pool, state->shares, stack) &&
                   (state->shares.items[stack].sampled ||
                    VEC_PUSH(agg->pool, state->touched, stack))) {
            state->shares.items[stack].sampled = true;
            state->shares.items[stack].samples++;
            state->shares.items[stack].self += sample_weight(s);
        }
    }
}

static stack_share *share_of(const aggregator *agg, const line_ticks *ticks)
{
    const line_times *state = agg->state;
    return ticks->ticks && ticks->node < state->shares.count &&
                   stack_in(agg, ticks->node)->kind == STACK_CODE &&
                   state->shares.items[ticks->node].sampled
               ? &state->shares.items[ticks->node]
               : NULL;
}

/* A tick is a sample, so with clearly fewer of those, a range or a cut has left some out. */
static bool has_ticks_from_elsewhere(const aggregator *agg, const stack_share *share)
{
    return share->lines > 1 && share->samples < share->ticks - share->ticks / 10 &&
           !trace_has_only_hit_counts(agg->trace);
}

void line_times_end_thread(aggregator *agg)
{
    line_times *state = agg->state;
    const profile *p = trace_profile_of(agg->trace, agg->thread);
    const size_t count = p ? p->tree->ticks.count : 0;
    for (size_t i = 0; i < count; i++) {
        stack_share *share = share_of(agg, &p->tree->ticks.items[i]);
        if (share) {
            share->ticks += p->tree->ticks.items[i].ticks;
            share->lines++;
        }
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
        if (has_ticks_from_elsewhere(agg, share))
            job_warn_at_least(agg->job, WARN_LINES_OF_WHOLE, NO_OFFSET, 1);
        *share = (stack_share){0};
    }
}

timed_place line_times_place(const line_times *state, uint32_t place)
{
    const call_frame kept = frame_from_key(dict_get(&state->places, place));
    timed_place found = {0, kept.line, kept.column};
    memcpy(&found.frame, kept.name.ptr, sizeof found.frame);
    return found;
}
