/* Finds the original name of a minified function.
 *
 * V8 places a function at its parameters, where a source map has no name, or that of the first
 * parameter. The name stands a little earlier, in the map's segments and in the original source. */
#ifndef SOURCE_FUNCTION_NAME_H
#define SOURCE_FUNCTION_NAME_H

#include "source/mappings.h"

/* The name of the segment that starts where the generated name does, just before the place; or
 * nothing. `names` are those of the question's answers. */
str name_at_place(const map_question *q, const str names[SEGMENTS_KEPT], str generated_name);

/* The name of the segment of what the function is assigned to, or of a constructor's class. */
str name_from_segments(const map_question *q, const str names[SEGMENTS_KEPT], str generated_name);

/* Whether the nearest segment is close enough to say where in the source the function starts. */
bool segment_locates_function(const map_question *q, str generated_name);

/* A larger original source is generated data, and is not searched for names. */
#define LARGEST_SOURCE (8 * MIB)

/* Goes through an original source, for places that come in order. */
typedef struct {
    str source, rest;
    text_place reached;
} source_namer;

static inline source_namer namer_of(str source)
{
    return (source_namer){source, source};
}

/* The name that the function at that place is declared as or assigned to; or empty. */
str namer_name_at(source_namer *n, text_place place);

#endif
