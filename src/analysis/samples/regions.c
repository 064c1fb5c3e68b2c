/* list regions: when the functions that --focus names were active, in whole buckets. */
#include <inttypes.h>

#include "analysis/registry.h"
#include "base/id_map.h"
#include "replay/hottest.h"
#include "replay/stack_times.h"

static const column columns[] = {
    PATH_COLUMN,
    {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    START_COLUMN,
    DUR_COLUMN,
    {"busy_us", COLUMN_TIME, MERGE_FIRST, ROLE_BUSY},
    {"function", COLUMN_TEXT, MERGE_FIRST, ROLE_FUNCTION},
};

typedef struct {
    int64_t first, last, busy;
    uint64_t number;
    hottest functions;
    buffer id;
} region;

typedef struct {
    region open;
    spool active; /* time: the bucket; label: the function; value: its time there */

    /* The bucket that the replay has reached. */
    int64_t bucket, bucket_end;
    VEC(record) pending;
    id_map place_of; /* in `pending`, by 1 more than the function */
} region_state;

static void begin(aggregator *agg)
{
    region_state *state = agg->state;
    state->open.id.pool = agg->pool;
    spool_init(&state->active, agg->pool, agg->job->resources->tuning.table_bytes);
}

static void list_region(aggregator *agg, region *r)
{
    int64_t time;
    const uint32_t frame = hottest_take(&r->functions, agg->trace, &time);
    const int64_t start = r->first * agg->options->bucket,
                  dur = scale_by(r->last + 1 - r->first, agg->options->bucket, 1);
    const int64_t absolute = time_clamp(sum_capped(agg->trace->zero, start));
    r->id.len = 0;
    if (buffer_printf(&r->id, "region@%" PRIu64, r->number) &&
        range_overlaps(agg->view->range, absolute, time_clamp(sum_capped(absolute, dur))))
        table_add(
            agg->out,
            (cell[]){path_cell(agg), cell_text(buffer_str(&r->id)), cell_number(start),
                     cell_number(dur), cell_number(r->busy),
                     frame == NO_ID ? NULL_CELL : cell_text(trace_frame(agg->trace, frame).name)});
}

/* The buckets must come in order. */
static void add_to_region(aggregator *agg, region *r, const record *active)
{
    if (r->number == 0 || active->time - r->last - 1 > agg->options->gap) {
        if (r->number)
            list_region(agg, r);
        r->number++;
        r->first = active->time;
        r->busy = 0;
    }
    r->last = active->time;
    r->busy = sum_capped(r->busy, active->value);
    hottest_add(&r->functions, agg->pool, active->label, active->value);
}

/* Only the buckets of several threads need sorting. */
static void flush(aggregator *agg)
{
    region_state *state = agg->state;
    for (const record *r = state->pending.items; state->pending.count;
         r++, state->pending.count--) {
        if (agg->view->selection->chosen_count == 1)
            add_to_region(agg, &state->open, r);
        else
            spool_add(&state->active, 0, r);
        id_map_set(&state->place_of, agg->pool, r->label + 1, NO_ID);
    }
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    region_state *state = agg->state;
    const int64_t size = agg->options->bucket;
    for (const seen_sample *s = samples; s < samples + count; s++) {
        if (s->stack == NO_ID || s->kind == STACK_IDLE)
            continue;
        const int64_t since_zero = time_clamp(s->sample->time - agg->trace->zero);
        if (state->pending.count == 0 || since_zero >= state->bucket_end) {
            flush(agg);
            state->bucket = since_zero / size - (since_zero % size < 0);
            state->bucket_end = sum_capped(state->bucket * size, size);
        }
        const uint32_t function = sample_function(agg->view, s);
        uint32_t place = id_map_get(&state->place_of, function + 1);
        if (place == NO_ID) {
            place = (uint32_t)state->pending.count;
            id_map_set(&state->place_of, agg->pool, function + 1, place);
            if (!VEC_PUSH(agg->pool, state->pending,
                          (record){.time = state->bucket, .label = function}))
                return;
        }
        state->pending.items[place].value += s->sample->dur;
    }
}

static void finish(aggregator *agg)
{
    region_state *state = agg->state;
    spool_cursor c = {.pool = agg->pool};
    spool_cursor_open(&c, &state->active, 0);
    for (const record *active; (active = spool_cursor_next(&c));)
        add_to_region(agg, &state->open, active);
    if (state->open.number)
        list_region(agg, &state->open);
}

const analysis list_regions = {
    .id = "list_regions",
    IN_TIME_ORDER,
    .name = "regions",
    .summary = "when the functions that --focus names were active (--bucket, --gap)",
    .recorded_by = SAMPLES_RECORDED_BY,
    COLUMNS(columns),
    .needs = NEED_SAMPLES,
    .features = HAS_FUNCTIONS | HAS_BUCKETS | HAS_GAPS,
    .state_size = sizeof(region_state),
    .on_begin = begin,
    .on_samples = add_samples,
    .on_thread_end = flush,
    .on_end = finish,
};
