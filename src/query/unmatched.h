/* Finds the flags among --where and --cat that let nothing through. A gate would take the zeros
 * that they leave for a pass. */
#ifndef QUERY_UNMATCHED_H
#define QUERY_UNMATCHED_H

#include "filter/selection.h"
#include "options/options.h"

/* Whether one --cat by itself lets anything of the chosen threads through. */
bool category_flag_matches(pool *p, const selection *chosen, const char *value);

/* Adds each such flag, as it would be typed, in `p`. The trace's slices must have their args. */
bool find_unmatched_flags(pool *p, const options *o, selection *chosen, string_list *out);

#endif
