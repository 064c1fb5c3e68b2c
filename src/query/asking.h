/* Turns the flags of top, tree and list into a question, so that a report can be built from command
 * lines and still read each file once. */
#ifndef QUERY_ASKING_H
#define QUERY_ASKING_H

#include "query/summing.h"

/* Each fills one for sum_over_files(). False means that the query has failed. */
bool summed_top(query *q, const options *o, summed_question *out);
bool summed_tree(query *q, const options *o, summed_question *out);
bool summed_list(query *q, const options *o, summed_question *out);

/* The same from a command line without its files, such as "top --by arg:detail -n 5".
 *
 * The query's own selectors hold as well. Its -t or -p replaces those of the line, and an -r in
 * the line replaces its own. A -t or -p that matches nothing in a file gives no rows for it. */
bool summed_from_line(query *q, str line, summed_question *out);

/* The same for the flags of a ranking alone. The question has no range, and keeps every row. */
bool ranking_from_flags(query *q, str flags_typed, question *out);

#endif
