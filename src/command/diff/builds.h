/* What a diff of two builds leads with: their wall times, and the sections of their producers. */
#ifndef COMMAND_DIFF_BUILDS_H
#define COMMAND_DIFF_BUILDS_H

#include "command/diff/metric_changes.h"
#include "runs/runs.h"
#include "runs/sections.h"

/* Adds DIFF_BUILDS to the result. */
bool add_builds(query *q, const run_side sides[SIDES]);

/* Adds the DIFF_SECTIONS. Each is tested for noise as its own command would test it, if `metrics`
 * has a test. */
bool add_build_sections(query *q, section_changes *changes, const run_side sides[SIDES],
                        const metric_changes *metrics);

#endif
