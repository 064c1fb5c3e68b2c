/* What `list path` makes of a build, whose steps have no links to follow. */
#ifndef ANALYSIS_BUILD_BUILD_PATH_H
#define ANALYSIS_BUILD_BUILD_PATH_H

#include "replay/analysis.h"

/* Adds the rows of the path that Bazel worked out, or fails the job for a build that has none.
 * False if the question is not about a whole build, and so is still to be answered. */
bool answer_path_of_build(aggregator *agg);

#endif
