/* Keeps -o from replacing a trace that lies among the inputs. */
#ifndef QUERY_OVERWRITE_H
#define QUERY_OVERWRITE_H

#include "query/file_list.h"
#include "query/query.h"

bool is_the_output(const options *o, const input_file *file);

/* Whether a run that met the file in a folder would do more than pass over it. */
bool may_hold_a_trace(const query *q, const char *path);

/* Fails the query if -o is one of the files, unless that is no trace, as an earlier report is. */
bool refuse_to_overwrite(query *q, const input_list *files);

#endif
