/* list timeline: the range in equal buckets, and what was done in each. */
#include "analysis/activity.h"
#include "analysis/registry.h"
#include "replay/self_time.h"

static const column columns[BUCKET_COLUMNS] = {
    [BUCKET_PATH] = PATH_COLUMN,
    [BUCKET_START] = START_COLUMN,
    [BUCKET_DUR] = DUR_COLUMN,
    [BUCKET_BUSY] = {"busy_us", COLUMN_TIME, MERGE_FIRST, ROLE_BUSY},
    [BUCKET_SCRIPTING] = {"scripting_us", COLUMN_TIME, MERGE_FIRST},
    [BUCKET_GC] = {"gc_us", COLUMN_TIME, MERGE_FIRST},
    [BUCKET_RENDERING] = {"rendering_us", COLUMN_TIME, MERGE_FIRST},
    [BUCKET_PAINTING] = {"painting_us", COLUMN_TIME, MERGE_FIRST},
};

enum { MOST_BUCKETS = 1000000 };

/* Busy time takes the place of the activity that is none. */
enum { BUSY = ACTIVITY_NONE };

typedef struct {
    int64_t start, edge; /* the second is its start on the clock of the thread being replayed */
    int64_t time[ACTIVITIES];
} bucket;

typedef struct {
    bucket *buckets; /* one more than `count`, for the last edge */
    size_t count, at;
    nest nest;
    coverage covered;
} timeline_state;

static int64_t edge_in_view(const aggregator *agg, size_t index)
{
    const int64_t start = view_start(agg->view);
    const int64_t length = view_end(agg->view) - start,
                  count = (int64_t)agg->options->timeline_buckets;
    return start + (count ? scale_by(length, (int64_t)index, count)
                          : min64(length, scale_by(agg->options->bucket, (int64_t)index, 1)));
}

static void begin(aggregator *agg)
{
    timeline_state *state = agg->state;
    const int64_t length = view_end(agg->view) - view_start(agg->view);
    state->count = agg->options->timeline_buckets
                       ? agg->options->timeline_buckets
                       : (size_t)(max64(length - 1, 0) / agg->options->bucket + 1);
    if (state->count > MOST_BUCKETS) {
        job_fail(agg->job, FAIL_USAGE,
                 "--bucket: %s of %s each are over a million buckets; narrow it with -r",
                 format_time(length).text, format_time(agg->options->bucket).text);
        return;
    }
    state->buckets = POOL_ARRAY(agg->pool, bucket, state->count + 1);
    for (size_t i = 0; state->buckets && i <= state->count; i++)
        state->buckets[i].start = range_time_at(agg->view->range, edge_in_view(agg, i));
}

static void begin_thread(aggregator *agg)
{
    timeline_state *state = agg->state;
    range *clock = agg->trace->threads.items[agg->thread].has_slices ? agg->ranges.slices
                                                                     : agg->ranges.samples;
    state->covered = (coverage){0};
    for (size_t i = 0; i <= state->count; i++)
        state->buckets[i].edge = range_measure(clock, state->buckets[i].start);
}

static void spend(void *untyped, uint32_t key, int64_t from, int64_t to)
{
    timeline_state *state = untyped;
    bucket *buckets = state->buckets;
    while (state->at > 0 && buckets[state->at].edge > from)
        state->at--;
    while (state->at + 1 < state->count && buckets[state->at + 1].edge <= from)
        state->at++;
    for (size_t i = state->at; i < state->count && buckets[i].edge < to; i++)
        buckets[i].time[key] =
            sum_capped(buckets[i].time[key],
                       max64(0, min64(to, buckets[i + 1].edge) - max64(from, buckets[i].edge)));
}

static void add_slice(aggregator *agg, const slice *s)
{
    timeline_state *state = agg->state;
    if (s->to > state->covered.until)
        spend(state, BUSY, s->to - coverage_add(&state->covered, s), s->to);
    if (s->classes & HAS_ACTIVITY) {
        nest_advance(&state->nest, s, spend, state);
        nest_push(&state->nest, agg->pool, s, activity_of(s->classes));
    }
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    for (const seen_sample *s = samples; s < samples + count;) {
        const activity doing = sample_activity(s);
        const int64_t from = s->from, to = take_run_of_activity(&s, samples + count);
        if (doing == ACTIVITY_NONE)
            continue;
        spend(agg->state, BUSY, from, to);
        spend(agg->state, doing, from, to);
    }
}

static void end_thread(aggregator *agg)
{
    timeline_state *state = agg->state;
    nest_end_thread(&state->nest, spend, state);
}

static void finish(aggregator *agg)
{
    const timeline_state *state = agg->state;
    if (view_end(agg->view) == view_start(agg->view) || trace_has_only_hit_counts(agg->trace))
        return;
    for (size_t i = 0; i < state->count; i++) {
        const int64_t *time = state->buckets[i].time;
        table_add(agg->out,
                  (cell[]){path_cell(agg), start_cell(agg, state->buckets[i].start),
                           cell_number(edge_in_view(agg, i + 1) - edge_in_view(agg, i)),
                           cell_number(time[BUSY]), cell_number(time[ACTIVITY_SCRIPTING]),
                           cell_number(time[ACTIVITY_GC]), cell_number(time[ACTIVITY_RENDERING]),
                           cell_number(time[ACTIVITY_PAINTING])});
    }
}

const analysis list_timeline = {
    .id = "list_timeline",
    .command = "list",
    .name = "timeline",
    .order = ROWS_SORTED,
    .summary = "busy time in 60 equal buckets, or in those of --bucket",
    .recorded_by = "slices, or samples with their times",
    COLUMNS(columns),
    .sort_by = ROLE_START,
    .weigh_by = ROLE_BUSY,
    .is_series = true,
    .needs = NEED_SLICES | NEED_SAMPLES | NEED_LOOP_TURNS,
    .state_size = sizeof(timeline_state),
    .slice_classes = ADDS_BUSY_TIME | HAS_ACTIVITY,
    .prefers_slices = true,
    .on_begin = begin,
    .on_thread = begin_thread,
    .on_slice = add_slice,
    .on_samples = add_samples,
    .on_thread_end = end_thread,
    .on_end = finish,
};
