/* A slice's self time is known only once it has ended. So a first replay notes those, by id, and
 * the analysis's own replay reads them back in order. */
#include "replay/nested_slices.h"

#include "replay/self_time.h"

enum { TIMES_AT_ONCE = 512 };

typedef struct {
    int64_t id; /* UNKNOWN outside the range */
    int64_t self;
} open_slice;

struct nested_slices {
    bool is_first_replay, clips;
    pool *pool;
    nest nest;
    VEC(open_slice) open; /* as in the nest, whose keys are places here */
    int64_t last_id;

    store self_times; /* empty if they were not asked for */
    int64_t read_ahead[TIMES_AT_ONCE];
};

static void spend(void *state, uint32_t depth, int64_t from, int64_t to)
{
    ((nested_slices *)state)->open.items[depth].self += to - from;
}

static uint64_t place_of(int64_t id)
{
    return (uint64_t)(id - 1) * sizeof(int64_t);
}

static void close_ended(nested_slices *n)
{
    for (; n->open.count > n->nest.open.count; n->open.count--) {
        const open_slice *ended = &VEC_LAST(n->open);
        if (n->is_first_replay && ended->id != UNKNOWN)
            store_overwrite(&n->self_times, place_of(ended->id), &ended->self, sizeof ended->self);
    }
}

static int64_t next_self_time(nested_slices *n)
{
    const uint64_t place = place_of(n->last_id), size = store_size(&n->self_times);
    if (place >= size)
        return UNKNOWN;
    if (place % sizeof n->read_ahead == 0)
        store_read(&n->self_times, place, n->read_ahead,
                   min_size(size - place, sizeof n->read_ahead));
    return n->read_ahead[(n->last_id - 1) % TIMES_AT_ONCE];
}

bool nested_slices_add(nested_slices *n, const slice *s, slice_nesting *out)
{
    slice timed = *s;
    timed.from = n->clips ? s->from : s->start;
    timed.to = n->clips ? s->to : s->end;
    if (job_failed(pool_job(n->pool)))
        return false;
    nest_advance(&n->nest, &timed, spend, n);
    close_ended(n);
    const open_slice opened = {s->in_range ? ++n->last_id : UNKNOWN, 0};
    if (s->in_range)
        *out = (slice_nesting){opened.id, n->open.count ? VEC_LAST(n->open).id : UNKNOWN,
                               (int64_t)n->open.count, next_self_time(n)};
    if (VEC_PUSH(n->pool, n->open, opened))
        nest_push(&n->nest, n->pool, &timed, (uint32_t)n->open.count - 1);
    return s->in_range && !job_failed(pool_job(n->pool));
}

void nested_slices_end_thread(nested_slices *n)
{
    nest_end_thread(&n->nest, spend, n);
    close_ended(n);
    if (!n->is_first_replay)
        nest_warn_of_overlaps(&n->nest, pool_job(n->pool));
}

static void make_room_for_self_time(aggregator *agg, const slice *s)
{
    nested_slices *n = agg->question->argument;
    slice_nesting found;
    if (nested_slices_add(n, s, &found))
        store_append(&n->self_times, &found.self, sizeof found.self);
}

static void end_thread(aggregator *agg)
{
    nested_slices_end_thread(agg->question->argument);
}

/* It must meet the same slices as the aggregator will. */
static bool note_self_times(nested_slices *n, const aggregator *agg)
{
    const analysis noting = {.needs = NEED_SLICES,
                             .all_threads = question_takes_all_threads(agg->question),
                             .skips_repeated_work = agg->analysis->skips_repeated_work,
                             .slice_classes = agg->analysis->slice_classes,
                             .reach = agg->analysis->reach,
                             .on_slice = make_room_for_self_time,
                             .on_thread_end = end_thread};
    const question first = {&noting, agg->options, .from_zero = agg->from_zero, .argument = n};
    n->is_first_replay = true;
    const bool ok = replay_questions(agg->view, &first, &agg->out, 1);
    n->is_first_replay = false;
    n->last_id = 0;
    n->nest.overlaps = 0;
    return ok;
}

nested_slices *nested_slices_create(const aggregator *agg, self_times wanted)
{
    nested_slices *n = POOL_NEW(agg->pool, nested_slices);
    if (!n)
        return NULL;
    n->pool = agg->pool;
    n->clips = wanted == SELF_TIMES_IN_RANGE;
    store_init(&n->self_times, n->pool, agg->job->resources->tuning.table_bytes);
    return wanted == NO_SELF_TIMES || note_self_times(n, agg) ? n : NULL;
}
