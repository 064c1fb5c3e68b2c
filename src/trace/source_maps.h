/* Finds each script's source map, in the trace or under --maps, and applies it. */
#ifndef TRACE_SOURCE_MAPS_H
#define TRACE_SOURCE_MAPS_H

#include "format/source_map.h"
#include "trace/trace.h"

/* Fills in the positions that a map covers; their text lives as long as the trace. A missing or
 * broken map is a warning. */
bool source_maps_look_up(trace *t, script_position *positions, size_t count);

/* Gives every frame that a map covers its alias. */
bool source_maps_apply(trace *t);

#endif
