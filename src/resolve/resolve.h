/* The steps after the last byte: everything that can be decided only once the whole file is known.
 */
#ifndef RESOLVE_RESOLVE_H
#define RESOLVE_RESOLVE_H

#include "trace/trace.h"

/* All but the step below. An index holds the trace as this leaves it. */
bool trace_resolve(trace *t);

/* The last step, which each query takes with its own maps. The trace is not changed after it. */
bool trace_apply_source_maps(trace *t);

#endif
