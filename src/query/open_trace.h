/* A trace that is read once, and then serves any number of queries, also from several threads. */
#ifndef QUERY_OPEN_TRACE_H
#define QUERY_OPEN_TRACE_H

#include "query/file_reading.h"

/* Nothing in it changes once it is open. */
typedef struct open_trace {
    const trace *trace;
    const source *text;        /* that every further pass reads */
    const job *opening;        /* which has its memory, and the warnings of its pass */
    const char *maps_as_typed; /* or NULL */
    bool lends_only_index;     /* so each query loads that for its own needs */
} open_trace;

/* Reads the job's file for every need, or takes its index. */
bool open_trace_read(open_trace *out, job *j, const options *o, string_list arg_paths,
                     size_t threads);

/* The same from that index, or for NULL from the file's own; false if there is none that can be
 * used. It does not look for damage, so each query must be ready to meet some. */
bool open_trace_of_index(open_trace *out, job *j, const options *o, const char *index_path);

/* The open trace, if it holds all that the reading needs, and else NULL. The reading's job gets the
 * warnings that a pass of its own would have given. */
const trace *open_trace_lend(const open_trace *from, file_reading *to);

#endif
