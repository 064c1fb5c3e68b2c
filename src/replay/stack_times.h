/* Sampled time by call path: what every view of the samples starts from. */
#ifndef REPLAY_STACK_TIMES_H
#define REPLAY_STACK_TIMES_H

#include "replay/analysis.h"

#define SAMPLES_RECORDED_BY                                                                        \
    "CPU samples: the category disabled-by-default-v8.cpu_profiler, or node --cpu-prof"

#define FROM_SAMPLES .needs = NEED_SAMPLES, .recorded_by = SAMPLES_RECORDED_BY

typedef struct {
    int64_t self;
    uint64_t samples;
} stack_time;

/* All zero is empty. An analysis that starts its state with this can use stack_times_add() itself
 * as its on_samples. */
typedef struct {
    VEC(stack_time) by_stack;
} stack_times;

void stack_times_add(aggregator *agg, const seen_sample *samples, size_t count);

/* Called on the way down and up. `total` is the time of the stack and all above it. */
typedef struct {
    void (*enter)(aggregator *agg, uint32_t frame, size_t depth, stack_time own, int64_t total);
    void (*leave)(aggregator *agg, uint32_t frame);
} stack_visitor;

/* Visits the stacks that were sampled, and their callers, depth first and without hidden frames.
 * Sets the table's `whole` to the time that was not idle. */
void stack_times_visit(aggregator *agg, const stack_visitor *visitor);

#endif
