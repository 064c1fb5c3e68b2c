/* The steps after the last byte: everything that can be decided only once the whole file is known.
 */
#ifndef RESOLVE_RESOLVE_H
#define RESOLVE_RESOLVE_H

#include "trace/trace.h"

/* Gives the trace back complete and no longer to be changed, or NULL on failure. */
const trace *trace_resolve(trace *t);

/* Its two parts. An index holds what the first makes, so that each query can have its own maps. */
bool trace_resolve_without_maps(trace *t);
bool resolve_source_maps(trace *t);

#endif
