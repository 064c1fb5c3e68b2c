/* Gives a view its range, from its own trace or from another thread's of the same process. */
#ifndef QUERY_VIEW_RANGE_H
#define QUERY_VIEW_RANGE_H

#include "filter/range_spec.h"
#include "replay/analysis.h"

/* Sets the view's range, which lives in `p`; everything if `spec` is NULL. Fails the job, with the
 * nearest names, if it matches nothing. */
bool view_set_range(view *v, pool *p, const range_spec *spec, const analysis_options *options);

#endif
