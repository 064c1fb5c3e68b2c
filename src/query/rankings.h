/* The question that --by, --where, --fold, --percentiles and --native ask together. */
#ifndef QUERY_RANKINGS_H
#define QUERY_RANKINGS_H

#include "query/query.h"

/* That of top, and that of tree, without a range or a choice. False if the query has failed. */
bool ranking_asked(query *q, const options *o, question *out);
bool tree_asked(query *q, const options *o, question *out);

#endif
