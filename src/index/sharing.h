/* Lets other jobs load an index that is open, which then needs no name on the disk. */
#ifndef INDEX_SHARING_H
#define INDEX_SHARING_H

#include "index/index.h"

/* The same index for the job of `p`. `first` must outlast it. NULL on failure. */
trace_index *index_share(pool *p, const trace_index *first);

/* Where it was when it was opened. */
const char *index_name(const trace_index *x);

#endif
