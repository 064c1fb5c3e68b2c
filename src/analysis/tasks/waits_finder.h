/* Finds the stretches in which a thread did next to nothing, and what ended each. */
#ifndef ANALYSIS_TASKS_WAITS_FINDER_H
#define ANALYSIS_TASKS_WAITS_FINDER_H

#include "analysis/tasks/waits_evidence.h"

/* A wait is over this long, unless --min says otherwise. */
#define LONG_WAIT (10 * MS)

typedef struct {
    int64_t start, end;
    wait_cause cause;
    str detail; /* without a pointer if there is none */
    bool was_fetching;
    int64_t shown_from, shown_until; /* with the work before it, and the work that explains it */
} found_wait;

/* So many waits in a row may take their cause from the one that follows them. */
enum { MOST_UNEXPLAINED_WAITS = 64 };

/* An analysis starts its state with this, sets `found`, and takes FINDS_WAITS into its descriptor.
 */
typedef struct {
    void (*found)(aggregator *agg, const found_wait *w);

    wait_evidence evidence;
    int64_t stray_samples, first_stray_sample; /* a run of them outside all work */
    int64_t idle_since;                        /* UNKNOWN until the thread shows that it exists */
    int64_t last_work_start;
    struct {
        int64_t start, end;
        int64_t script_until; /* INT64_MIN if it has run no script */
        bool is_sampled;
    } work; /* the outermost slice, or the run of samples, that the replay has reached */

    found_wait unexplained[MOST_UNEXPLAINED_WAITS];
    size_t unexplained_count;
} wait_finder;

void wait_finder_begin_thread(aggregator *agg);
void wait_finder_add_slice(aggregator *agg, const slice *s);
void wait_finder_add_samples(aggregator *agg, const seen_sample *samples, size_t count);
void wait_finder_end_thread(aggregator *agg);

#define FINDS_WAITS(more_needs)                                                                    \
    .needs = NEED_SLICES | NEED_SAMPLES | NEED_HANDLERS | NEED_WAIT_EVENTS | (more_needs),         \
    .features = HAS_FUNCTIONS, .slice_classes = IS_ANY, .on_thread = wait_finder_begin_thread,     \
    .on_slice = wait_finder_add_slice, .on_samples = wait_finder_add_samples,                      \
    .on_thread_end = wait_finder_end_thread

#endif
