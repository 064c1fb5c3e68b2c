/* What a cut keeps around its range. Lists take a task or an input that crosses the edge whole, and
 * describe it from parts that may lie outside. */
#ifndef COMMAND_CUT_SURROUNDINGS_H
#define COMMAND_CUT_SURROUNDINGS_H

#include "filter/view.h"

/* Each gives the view's range and more, or NULL on failure. */

/* With the thread's tasks that touch the range, and the scripts that may have forced a layout in
 * it. */
range *range_with_whole_tasks(const view *v, pool *p, uint32_t thread);

range *range_with_whole_inputs(const view *v, pool *p);

#endif
