/* Pairs the marks that are named as VS Code names them: code/willOpen and code/didOpen. */
#ifndef FILTER_MARK_PAIRS_H
#define FILTER_MARK_PAIRS_H

#include "trace/trace.h"

/* `name` is the range that -r takes for all such pairs. */
typedef void mark_pair_visitor(void *state, str name, const record *will, const record *did);

/* Visits the pairs in the order of their ends. */
bool mark_pairs_find(trace *t, mark_pair_visitor *visit, void *state);

#endif
