/* The steps after the last byte: everything that can be decided only once the whole file is known.
 */
#ifndef RESOLVE_RESOLVE_H
#define RESOLVE_RESOLVE_H

#include "trace/trace.h"

/* Gives the trace back complete and no longer to be changed, or NULL on failure. */
const trace *trace_resolve(trace *t);

#endif
