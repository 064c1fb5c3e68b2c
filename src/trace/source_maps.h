/* Finds each script's source map, in the trace or under --maps, and applies it. */
#ifndef TRACE_SOURCE_MAPS_H
#define TRACE_SOURCE_MAPS_H

#include "source/source_map.h"
#include "trace/trace.h"

bool source_maps_exist(const trace *t);

/* Fills in the positions that a map covers; their text goes into `texts`. A missing or broken map
 * is a warning. Unless it is NULL, `files` gets the path of each map under --maps that served, in
 * the pool of `texts`. */
bool source_maps_look_up(const trace *t, script_position *positions, size_t count, dict *texts,
                         string_list *files);

#endif
