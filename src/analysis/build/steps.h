/* The steps of Ninja's log. Other traces give these analyses no rows. */
#ifndef ANALYSIS_BUILD_STEPS_H
#define ANALYSIS_BUILD_STEPS_H

#include "replay/analysis.h"

extern const analysis list_steps, top_steps;

/* The first column of list_steps. */
enum { STEP_LIST_PATH };

/* One row for a log, about the steps that the selectors chose. */
extern const analysis step_totals;

enum { STEP_TOTAL_WALL, STEP_TOTAL_WORK, STEP_TOTAL_MOST_AT_ONCE };

static inline bool question_is_of_steps(const question *q)
{
    return q->analysis == &list_steps || q->analysis == &top_steps || q->analysis == &step_totals;
}

#endif
