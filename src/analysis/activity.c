/* top --by activity, an account that adds up to the range's length; and stat's times. */
#include "analysis/activity.h"

#include "analysis/registry.h"
#include "analysis/unfinished.h"
#include "replay/self_time.h"

typedef struct {
    nest nest;
    int64_t drawn[ACTIVITIES], sampled[ACTIVITIES];

    thread_load load;
    int64_t threads;
} activity_state;

static void spend(void *state, uint32_t key, int64_t from, int64_t to)
{
    int64_t *time = &((activity_state *)state)->drawn[key];
    *time = sum_capped(*time, to - from);
}

static void begin(aggregator *agg)
{
    ((activity_state *)agg->state)->load.cpu = UNKNOWN;
}

static void add_slice(aggregator *agg, const slice *s)
{
    activity_state *state = agg->state;
    agg->recorded = true;
    nest_advance(&state->nest, s, spend, state);
    nest_push(&state->nest, agg->pool, s, activity_of(s->classes));
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    activity_state *state = agg->state;
    const int64_t end = range_measure(agg->ranges.samples, agg->view->end);
    for (const seen_sample *s = samples; s < samples + count;) {
        int64_t *time = &state->sampled[sample_activity(s)];
        const int64_t from = s->from, to = take_run_of_activity(&s, samples + count);
        *time = sum_capped(*time, max64(0, min64(to, end) - from));
    }
}

static void end_thread(aggregator *agg)
{
    activity_state *state = agg->state;
    const thread_info *thread = &agg->trace->threads.items[agg->thread];
    nest_end_thread(&state->nest, spend, state);
    state->load.busy = sum_capped(state->load.busy, agg->load.busy);
    state->load.cpu = sum_known(state->load.cpu, agg->load.cpu);
    state->threads += thread->has_slices || thread->recorded.samples;
}

/* Each thread that did anything has the whole length to account for. */
static int64_t time_available(const aggregator *agg)
{
    const activity_state *state = agg->state;
    return scale_by(view_end(agg->view) - view_start(agg->view), max64(state->threads, 1), 1);
}

static const column account_columns[] = {{"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
                                         {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF}};

static void finish_account(aggregator *agg)
{
    static const char *const names[] = {[ACTIVITY_SCRIPTING] = "scripting",
                                        [ACTIVITY_GC] = "gc",
                                        [ACTIVITY_RENDERING] = "rendering",
                                        [ACTIVITY_PAINTING] = "painting"};
    const activity_state *state = agg->state;
    const int64_t available = time_available(agg), busy = min64(state->load.busy, available);
    int64_t other = busy;
    for (activity a = ACTIVITY_SCRIPTING; a <= ACTIVITY_PAINTING; a++) {
        const int64_t time = min64(other, sum_capped(state->drawn[a], state->sampled[a]));
        other -= time;
        table_add(agg->out, (cell[]){cell_text(str_of(names[a])), cell_number(time)});
    }
    table_add(agg->out, (cell[]){cell_text(STR("other")), cell_number(other)});
    table_add(agg->out, (cell[]){cell_text(STR("idle")), cell_number(available - busy)});
    agg->out->whole = available;
}

#define BY_ACTIVITY                                                                                \
    .needs = NEED_SLICES | NEED_SAMPLES | NEED_LOOP_TURNS, .from_zero = true,                      \
    .state_size = sizeof(activity_state), .slice_classes = HAS_ACTIVITY, .on_begin = begin,        \
    .on_slice = add_slice, .on_thread_end = end_thread, .reach = LOOKS_FOR_ANY

const analysis top_activities = {
    .id = "top_activities",
    .command = "top",
    .name = "activity",
    .summary = "scripting, rendering, painting, gc, other and idle; adds up to the range",
    COLUMNS(account_columns),
    .sort_by = ROLE_SELF,
    .weigh_by = ROLE_SELF,
    .combine = COMBINE_SUM,
    BY_ACTIVITY,
    .prefers_slices = true,
    .on_samples = add_samples,
    .on_end = finish_account,
};

static void finish_totals(aggregator *agg)
{
    activity_state *state = agg->state;
    int64_t *drawn = state->drawn;
    drawn[ACTIVITY_SCRIPTING] = sum_capped(drawn[ACTIVITY_SCRIPTING], drawn[ACTIVITY_GC]);
    for (activity a = ACTIVITY_NONE; !agg->recorded && a < ACTIVITIES; a++)
        drawn[a] = UNKNOWN;
    /* Only its end would have told how much CPU time such a slice took. */
    if (shows_unfinished_slice(agg))
        state->load.cpu = UNKNOWN;
    table_add(agg->out,
              (cell[]){cell_number(view_end(agg->view) - view_start(agg->view)),
                       cell_number(state->load.busy),
                       cell_number(max64(0, time_available(agg) - state->load.busy)),
                       cell_number(state->load.cpu), cell_number(drawn[ACTIVITY_SCRIPTING]),
                       cell_number(drawn[ACTIVITY_RENDERING]),
                       cell_number(drawn[ACTIVITY_PAINTING]), cell_number(drawn[ACTIVITY_LOADING]),
                       cell_number(drawn[ACTIVITY_MESSAGING]),
                       cell_number(drawn[ACTIVITY_SYSTEM])});
}

const analysis activity_totals = {
    STAT_COMPONENT(STAT_WALL, STAT_SYSTEM),
    BY_ACTIVITY,
    .on_end = finish_totals,
};
