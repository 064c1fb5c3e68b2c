/* Shares the analyses of one replay out among several threads. */
#ifndef REPLAY_SIDE_BY_SIDE_H
#define REPLAY_SIDE_BY_SIDE_H

#include "replay/analysis.h"

/* As analyses_run(), with the same rows. It uses one thread unless more would be quicker. */
bool analyses_run_side_by_side(const view *v, const analysis_options *options,
                               const analysis *const *analyses, table *const *tables, size_t count);

#endif
