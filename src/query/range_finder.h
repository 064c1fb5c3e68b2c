/* Finds what a -r names in one trace. */
#ifndef QUERY_RANGE_FINDER_H
#define QUERY_RANGE_FINDER_H

#include "filter/range_spec.h"
#include "replay/analysis.h"

/* The lists whose rows a range can name, as in task@3. */
enum { LISTS_OF_RANGES = 5 };
extern const analysis *const lists_of_ranges[LISTS_OF_RANGES];

need_set range_needs(const range_spec *spec);

/* Sets the view's range, which lives in `p`; everything if `spec` is NULL. Fails the job, with the
 * nearest names, if it matches nothing. */
bool view_set_range(view *v, pool *p, const range_spec *spec, const analysis_options *options);

#endif
