/* An index has no args. For a question about a range, they are fetched from the blocks of text that
 * hold its slices. */
#ifndef INDEX_FETCHED_ARGS_H
#define INDEX_FETCHED_ARGS_H

#include "replay/analysis.h"

/* Readies a view of an indexed trace that has arg_paths for a replay of these analyses; what it
 * fetches lives in `p`. If only all of the text can answer, or would be faster, the job fails as
 * cancelled. */
bool fetch_args(view *v, pool *p, const question *questions, size_t count);

#endif
