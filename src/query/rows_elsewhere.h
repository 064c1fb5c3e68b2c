/* Finds another thread that has rows, for a question that the chosen threads gave none to. */
#ifndef QUERY_ROWS_ELSEWHERE_H
#define QUERY_ROWS_ELSEWHERE_H

#include "query/answer_file.h"

/* Whether the plan is that of `top` or `list` on one file, for people, and has found nothing. */
bool plan_found_nothing(const plan *asked, const file_answers *answered);

/* Replays the other threads within the view's range. Returns a sentence in `p` that names the
 * largest of those with rows, and the -t for it; or NULL. */
const char *find_rows_elsewhere(const plan *asked, view *v, const file_answers *answered, pool *p);

/* Whether the user named this file, and nothing else. */
bool is_only_file(const options *o, const char *path);

#endif
