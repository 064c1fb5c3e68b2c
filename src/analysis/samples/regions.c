/* list regions: when the functions that --focus names were active, in whole buckets. */
#include <inttypes.h>

#include "analysis/registry.h"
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
    spool active; /* time: the bucket; label: the function; value: its time there */
    record pending;
    bool has_pending;
} region_state;

static void begin(analysis_run *run)
{
    spool_init(&((region_state *)run->state)->active, run->pool,
               run->job->resources->tuning.table_bytes);
}

static void flush(analysis_run *run)
{
    region_state *state = run->state;
    if (state->has_pending)
        spool_add(&state->active, 0, &state->pending);
    state->has_pending = false;
}

static void add_samples(analysis_run *run, const seen_sample *samples, size_t count)
{
    region_state *state = run->state;
    const int64_t size = run->options->bucket;
    for (const seen_sample *s = samples; s < samples + count; s++) {
        if (s->stack == NO_ID || sample_kind(run->view, s) == STACK_IDLE)
            continue;
        const int64_t since_zero = time_clamp(s->sample->time - run->trace->zero);
        const record next = {.time = since_zero / size - (since_zero % size < 0),
                             .label = sample_function(run->view, s)};
        if (!state->has_pending || next.time != state->pending.time ||
            next.label != state->pending.label) {
            flush(run);
            state->pending = next;
            state->has_pending = true;
        }
        state->pending.value += s->sample->dur;
    }
}

typedef struct {
    int64_t first, last, busy;
    uint64_t number;
    hottest functions;
    buffer id;
} region;

static void list_region(analysis_run *run, region *r)
{
    int64_t time;
    const uint32_t frame = hottest_take(&r->functions, run->trace, &time);
    const int64_t start = r->first * run->options->bucket,
                  dur = scale_by(r->last + 1 - r->first, run->options->bucket, 1);
    const int64_t absolute = time_clamp(sum_capped(run->trace->zero, start));
    r->id.len = 0;
    if (buffer_printf(&r->id, "region@%" PRIu64, r->number) &&
        range_overlaps(run->view->range, absolute, time_clamp(sum_capped(absolute, dur))))
        table_add(
            run->out,
            (cell[]){path_cell(run), cell_text(buffer_str(&r->id)), cell_number(start),
                     cell_number(dur), cell_number(r->busy),
                     frame == NO_ID ? NULL_CELL : cell_text(trace_frame(run->trace, frame).name)});
}

static void finish(analysis_run *run)
{
    region_state *state = run->state;
    region r = {.id.pool = run->pool};
    spool_cursor c = {.pool = run->pool};
    spool_cursor_open(&c, &state->active, 0);
    for (const record *active; (active = spool_cursor_next(&c));) {
        if (r.number == 0 || active->time - r.last - 1 > run->options->gap) {
            if (r.number)
                list_region(run, &r);
            r.number++;
            r.first = active->time;
            r.busy = 0;
        }
        r.last = active->time;
        r.busy = sum_capped(r.busy, active->value);
        hottest_add(&r.functions, run->pool, active->label, active->value);
    }
    if (r.number)
        list_region(run, &r);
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
