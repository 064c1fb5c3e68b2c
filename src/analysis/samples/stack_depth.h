/* V8 keeps about 255 frames of a stack, and drops the outer ones. */
#ifndef ANALYSIS_SAMPLES_STACK_DEPTH_H
#define ANALYSIS_SAMPLES_STACK_DEPTH_H

#include "replay/analysis.h"

/* A few of those frames are never shown. */
enum { TRUNCATED_DEPTH = 250 };

/* What total(RE) may lack: a row with the time of the truncated stacks in which nothing matches, if
 * there are any. The question's argument is the pattern. */
extern const analysis unseen_total;

#endif
