/* What a cut keeps around its range. Lists take a task, a wait or an input that crosses the edge
 * whole, and describe it from parts that may lie outside. */
#ifndef COMMAND_CUT_SURROUNDINGS_H
#define COMMAND_CUT_SURROUNDINGS_H

#include "replay/analysis.h"

/* Those that give a range give the view's and more, or NULL on failure. */

/* With the thread's tasks that touch the range, and the scripts that may have forced a layout in
 * it. */
range *range_with_whole_tasks(const view *v, pool *p, uint32_t thread);

/* Adds to each of `by_thread` the waits of a chosen thread that touch the range, with the work on
 * either side, without which they would have no ends and no cause. `ends` gets, by thread, the
 * moments at which that work and the waits start and end: any slice there may be the work. */
bool widen_to_whole_waits(const view *v, pool *p, range **by_thread, range **ends);

range *range_with_whole_inputs(const view *v, pool *p);

/* Adds to each of `by_thread` the time from the frame before each shift in the range. */
bool widen_to_causes_of_shifts(const view *v, pool *p, range **by_thread);

/* Every wait, for the above. An index keeps its rows. */
extern const analysis shown_waits;

#endif
