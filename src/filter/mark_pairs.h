/* Pairs the marks that are named as VS Code names them: code/willOpen and code/didOpen. */
#ifndef FILTER_MARK_PAIRS_H
#define FILTER_MARK_PAIRS_H

#include "trace/span_lanes.h"
#include "trace/trace.h"

/* `name` is the range that -r takes for all such pairs. `will` has no label. */
typedef void mark_pair_visitor(void *state, str name, const mark *will, const mark *did);

/* Visits the pairs of each name in order of time. */
bool mark_pairs_find(const trace *t, job *j, mark_pair_visitor *visit, void *state);

#endif
