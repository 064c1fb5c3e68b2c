/* The analysis that --by, --where, --fold and --percentiles ask for together. */
#ifndef QUERY_SUBJECT_H
#define QUERY_SUBJECT_H

#include "query/query.h"

/* That of top, and that of tree, with --native too. NULL means that the query has failed. */
const analysis *ranking_asked(query *q, const options *o);
const analysis *tree_asked(query *q, const options *o);

/* What the rows are called in the output: one arg's path, or else the name. */
const char *subject_of(const analysis *a);

#endif
