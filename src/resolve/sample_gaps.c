/* Bun's and Hermes's profilers write no samples while the program waits, so the sample before a
 * wait would get all of it. This finds the profiles with such gaps; the sample cursor fills them.
 */
#include "resolve/steps.h"
#include "spool/median.h"
#include "trace/samples.h"

/* An interval of over this many median intervals is a gap. */
enum { GAP_FACTOR = 100 };

typedef struct {
    uint64_t count, by_bit_length[64];
    int64_t longest;
    spool *lengths; /* gets each interval, or is NULL */
} intervals;

/* The last sample is left out, since its length is made up. */
static void measure_intervals(sample_cursor *cursor, uint32_t thread, intervals *found)
{
    int64_t pending = UNKNOWN;
    const sample *samples;
    sample_cursor_open(cursor, thread);
    for (size_t count; (count = sample_cursor_read(cursor, &samples));) {
        for (const sample *s = samples; s < samples + count; pending = s++->dur) {
            if (pending == UNKNOWN)
                continue;
            found->count++;
            found->by_bit_length[pending ? 64 - __builtin_clzll((uint64_t)pending) : 0]++;
            found->longest = max64(found->longest, pending);
            if (found->lengths)
                median_add(found->lengths, 0, 0, pending);
        }
    }
}

/* Most profiles are cleared by a lower bound of their median, which needs no sorting. */
static bool may_have_gap(const intervals *found)
{
    uint64_t below = 0;
    int bits = 0;
    while (found->count && 2 * (below += found->by_bit_length[bits]) < found->count)
        bits++;
    const int64_t least_median = bits ? INT64_C(1) << (bits - 1) : 0;
    return found->longest > scale_by(least_median, GAP_FACTOR, 1);
}

static void find_gaps(trace *t, pool *p, uint32_t thread)
{
    stack_table stacks = {t, p};
    sample_cursor *cursor = sample_cursor_create(p, &stacks);
    intervals rough = {0};
    if (!cursor)
        return;
    measure_intervals(cursor, thread, &rough);
    if (!may_have_gap(&rough))
        return;
    spool lengths;
    spool_cursor sorted = {.pool = p};
    spool_init(&lengths, p, t->job->resources->tuning.table_bytes);
    measure_intervals(cursor, thread, &(intervals){.lengths = &lengths});
    spool_cursor_open(&sorted, &lengths, 0);
    const int64_t median = median_take(&sorted, rough.count),
                  longest = scale_by(median, GAP_FACTOR, 1);
    if (median == 0 || rough.longest <= longest)
        return;
    spool_cursor_open(&sorted, &lengths, 0);
    for (const record *r; (r = spool_cursor_next(&sorted)) && r->dur > longest;)
        warning_add(&t->job->warnings, WARN_SAMPLE_GAP, NO_OFFSET);
    const uint32_t idle = add_stack(t, ROOT_STACK, dict_add_str(&t->frames, STR(IDLE_NAME)));
    profile *own = &t->profiles.items[t->threads.items[thread].profile];
    own->usual_interval = median;
    own->longest_interval = longest;
    own->idle_stack = idle == NO_ID ? ROOT_STACK : idle;
}

bool resolve_sample_gaps(trace *t)
{
    for (size_t i = 0; (t->needs & NEED_SAMPLES) && i < t->thread_order.count; i++) {
        const profile *own = trace_profile_of(t, t->thread_order.items[i]);
        if (!own || own->tree->has_states || own->untimed || job_failed(t->job))
            continue;
        pool *p = pool_create(t->job, "intervals between samples");
        find_gaps(t, p, t->thread_order.items[i]);
        pool_destroy(p);
    }
    return !job_failed(t->job);
}
