/* Finds what a -r names in one trace. Both functions fail the job, with the nearest names, if it
 * matches nothing, and use `p` for scratch. */
#ifndef QUERY_RANGE_FINDER_H
#define QUERY_RANGE_FINDER_H

#include "filter/range_spec.h"
#include "replay/analysis.h"

bool range_occurs(view *v, pool *p, const range_spec *spec, const analysis_options *options);

/* Fills `built` and `totals`, and may move the view's end to that of the range. `of_tracks` is the
 * query's view, if `v` only stands in for it; else NULL. */
bool range_find(view *v, const view *of_tracks, pool *p, const range_spec *spec,
                const analysis_options *options, range *built, occurrences *totals);

#endif
