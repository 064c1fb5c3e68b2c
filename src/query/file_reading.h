/* The three ways from a file to its resolved trace. Each gives NULL if the job has failed. */
#ifndef QUERY_FILE_READING_H
#define QUERY_FILE_READING_H

#include "index/index.h"
#include "options/options.h"

typedef struct {
    const options *options;
    const char *maps_dir; /* or NULL */
    pool *pool;           /* of the file's job; it must outlast the trace */
    size_t threads;
    bool may_map;
    bool outlines_are_enough; /* see trace/outlines.h */
    need_set needs;
    string_list arg_paths;
    const source *same_text;       /* of an open trace, to read in place of the path; or NULL */
    const trace_index *same_index; /* likewise */

    /* Set on the way. */
    source *source; /* NULL if the text was not needed */
    trace_index *index;
} file_reading;

trace *read_from_text(file_reading *r);

/* NULL if it has none, or may not use it. */
const char *find_index(const file_reading *r);

/* Also gives NULL, with no failure, if the index cannot answer. */
trace *read_from_index(file_reading *r, const char *index_path);

/* Makes a new index, which keeps the times of those questions, and reads from it as the above does.
 * The caller may add answers before it keeps the index. */
trace *read_into_index(file_reading *r, const question *timed, size_t timed_count);

#endif
