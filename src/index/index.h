/* An index is a resolved trace on disk, and some answers about it. It is a cache: only the build
 * that wrote it reads it, and only for the very file that it was made from.
 *
 * What is wrong with an index fails the job that reads it, at any time while its lanes are read.
 * The caller then starts again from the text. */
#ifndef INDEX_INDEX_H
#define INDEX_INDEX_H

#include "trace/trace.h"

typedef struct trace_index trace_index;

/* Reading: read.c */

/* The path of the job's index, in the folder or else beside the file; NULL if there is none. The
 * folder may be NULL. */
const char *index_find(pool *p, const char *folder);

/* It lives in `p`, which must outlast the traces that are loaded from it. */
trace_index *index_open(pool *p, const char *path);

/* The trace, and the job's warnings, as a pass with these needs would leave them. NULL without a
 * failure if only the text can tell. Its slices lack their args; see fetched_args.h. */
trace *index_load(trace_index *x, need_set needs, string_list arg_paths, const char *maps_dir);

/* Fails the job as cancelled, where it turns out that only the text can answer. */
bool index_give_up(job *j);

/* For work that cannot start again: finds now any damage to the lanes that pass the test, or for
 * NULL to any. True for a trace that has no index. */
bool index_verify(const trace *t, job *j, bool (*is_used)(uint32_t lane));

/* Writing: write.c */

/* A new index, which no other run sees until index_keep(). The folder may be NULL. */
trace_index *index_create(pool *p, const char *folder, size_t threads);

/* What a pass must keep for it. */
need_set index_needs(void);

/* Takes a trace that is resolved but for its source maps. The index can then be loaded. */
bool index_add_trace(trace_index *x, trace *t, size_t threads);

/* Puts it in place, and tells where that is and how large it is. The path lives in its pool. */
bool index_keep(trace_index *x, const char **path, uint64_t *size);

#endif
