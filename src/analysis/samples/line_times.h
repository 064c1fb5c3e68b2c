/* Adds up self time by the place in a function that was running. A trace gives each sample its line
 * and column; a .cpuprofile gives each node its ticks by line. */
#ifndef ANALYSIS_SAMPLES_LINE_TIMES_H
#define ANALYSIS_SAMPLES_LINE_TIMES_H

#include "replay/stack_times.h"

/* The time of a stack's samples that have no line of their own. Its ticks share that out. */
typedef struct {
    int64_t self, ticks;
    int64_t ticks_given; /* so far */
    int64_t samples, lines;
    bool sampled;
} stack_share;

/* The state of the analysis. */
typedef struct {
    VEC(stack_share) shares;
    VEC(uint32_t) touched;
    dict places;
    VEC(int64_t) times; /* by place */
} line_times;

/* In the script that ran. */
typedef struct {
    uint32_t frame;
    uint32_t line, column; /* 0 is unknown */
} timed_place;

timed_place line_times_place(const line_times *state, uint32_t place);

void line_times_add(aggregator *agg, const seen_sample *samples, size_t count);
void line_times_end_thread(aggregator *agg);

/* The fields of an analysis that reads the line_times in its on_end(). */
#define FROM_LINE_TIMES                                                                            \
    .recorded_by = SAMPLES_RECORDED_BY, .needs = NEED_SAMPLES | NEED_LINES,                        \
    .features = HAS_FUNCTIONS, .state_size = sizeof(line_times), .reach = LOOKS_IN_RANGE,          \
    .on_samples = line_times_add, .on_thread_end = line_times_end_thread

#endif
