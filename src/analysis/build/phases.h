/* list phases: the stages of a Bazel build. */
#ifndef ANALYSIS_BUILD_PHASES_H
#define ANALYSIS_BUILD_PHASES_H

#include "replay/analysis.h"

enum { BUILD_PHASE_PATH, BUILD_PHASE_ID, BUILD_PHASE_START, BUILD_PHASE_DUR, BUILD_PHASE_NAME };

extern const analysis list_phases;

#endif
