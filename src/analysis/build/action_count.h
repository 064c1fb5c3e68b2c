/* The work that Bazel's counter "action count" stands for. It still has the short actions that a
 * slim profile merges away. */
#ifndef ANALYSIS_BUILD_ACTION_COUNT_H
#define ANALYSIS_BUILD_ACTION_COUNT_H

#include "replay/analysis.h"

#define ACTION_COUNTER "action count"

enum { COUNTED_WORK, COUNTED_ACTIVE, COUNTED_COLUMNS };

/* One row for each file, with zeros if it lacks the counter. */
extern const analysis counted_actions;

#endif
