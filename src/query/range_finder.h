/* Finds what a -r names in one trace. */
#ifndef QUERY_RANGE_FINDER_H
#define QUERY_RANGE_FINDER_H

#include "filter/range_spec.h"
#include "replay/analysis.h"

unsigned range_needs(const range_spec *spec);

/* Sets the view's range, which lives in `p`; everything if `spec` is NULL. Fails the job, with the
 * nearest names, if it matches nothing. */
bool view_set_range(view *v, pool *p, const range_spec *spec, const analysis_options *options);

#endif
