/* Keeps -o from replacing a trace that lies among the inputs. */
#ifndef QUERY_OVERWRITE_H
#define QUERY_OVERWRITE_H

#include "query/file_list.h"
#include "query/query.h"

bool is_the_output(const options *o, const input_file *file);

/* Reads the file to see whether it is a trace, even a damaged one. In doubt it is. */
bool may_hold_a_trace(const query *q, const char *path);

/* Fails the query if -o is one of the files. One that was found in a folder and is no trace, such
 * as an earlier report, may be overwritten. */
bool refuse_to_overwrite(query *q, const input_list *files);

#endif
