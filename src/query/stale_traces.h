/* clang's traces beside a log that its last build did not write. They are of sources that were up
 * to date, or that the project no longer has. Nothing in the folder says which, so they count, with
 * a warning. */
#ifndef QUERY_STALE_TRACES_H
#define QUERY_STALE_TRACES_H

#include "replay/analysis.h"

/* For a log. `traces` has their tidy paths, and must outlast the question. */
question question_of_stale_traces(const string_list *traces);

/* With the answer to that. */
void warn_of_stale_traces(job *of_log, table *stale);

#endif
