#ifndef ANALYSIS_UNFINISHED_H
#define ANALYSIS_UNFINISHED_H

#include "replay/analysis.h"

/* Whether the view shows a slice that was still running when the recording stopped. */
bool shows_unfinished_slice(aggregator *agg);

#endif
