/* Beside the compilers' traces, Ninja's log adds to no metric. But a rule that finds nothing in the
 * traces may be about a step, such as one that generates a header, and must not pass unmeasured. */
#ifndef COMMAND_CHECK_LOGGED_STEPS_H
#define COMMAND_CHECK_LOGGED_STEPS_H

#include "command/check/budget.h"

/* `steps` are rows of top --by step. Null if the metric is none of theirs or no step matches, and
 * on failure. */
cell measure_steps(table *steps, const rule *r, int percent);

#endif
