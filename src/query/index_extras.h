/* What a new index keeps besides its trace, whatever the first question is. */
#ifndef QUERY_INDEX_EXTRAS_H
#define QUERY_INDEX_EXTRAS_H

#include "query/file_reading.h"

/* Adds the times of those questions, and the levels of the large threads' charts. */
bool add_times_and_levels(const file_reading *r, const question *timed, size_t timed_count);

#endif
