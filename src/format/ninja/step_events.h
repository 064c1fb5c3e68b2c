/* Pushes the steps of a build as slices, on as few threads as hold them. */
#ifndef FORMAT_NINJA_STEP_EVENTS_H
#define FORMAT_NINJA_STEP_EVENTS_H

#include "format/ninja/last_build.h"
#include "format/reader.h"

/* Those of the last build. Returns how many steps the whole log has. */
uint64_t push_last_build(reading *to, log_lines *lines, int64_t version);

#endif
