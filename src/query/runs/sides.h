/* Guards against a comparison whose sides hold the same files. */
#ifndef QUERY_RUNS_SIDES_H
#define QUERY_RUNS_SIDES_H

#include "query/file_list.h"
#include "query/query.h"

/* Fails the query if one side has all files of the other and more, as runs/ has those of runs/base:
 * the shared files would pull the medians together. Equal sides are allowed. */
bool sides_are_apart(query *q, const input_list *base, const input_list *later);

#endif
