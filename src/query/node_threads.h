/* Node writes a profile for each thread. These find the files that are the threads of one process,
 * so that a range or a selector that is in only one of them serves the whole. */
#ifndef QUERY_NODE_THREADS_H
#define QUERY_NODE_THREADS_H

#include "query/file_list.h"
#include "trace/trace.h"

typedef struct node_threads node_threads;

/* It goes by the names that Node gives. NULL means that the job has failed. */
const node_threads *node_threads_find(pool *p, const input_list *files);

/* The same number for all files of one process; NO_ID for a file that is the only one of its own.
 * `all` may be NULL. */
uint32_t node_threads_process(const node_threads *all, const char *path);

/* The paths of that process's files, the main thread's first; or NULL, likewise. */
const string_list *node_threads_around(const node_threads *all, const char *path);

/* Reads the job's file for those needs. NULL if that fails, or if it did not run beside `own`. */
const trace *node_threads_read_other(job *j, const trace *own, need_set needs);

#endif
