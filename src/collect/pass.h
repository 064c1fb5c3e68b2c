/* The pass that collects a trace from a file's text. */
#ifndef COLLECT_PASS_H
#define COLLECT_PASS_H

#include "input/source.h"
#include "trace/trace.h"

/* Reads all of `from` into the trace, which is then ready to be resolved. False with no failure
 * means that `early.has_failed`. */
bool parse_source(trace *t, source *from, size_t threads);

#endif
