/* The way to ask a view: by a replay, or from the answers that the trace's index keeps. */
#ifndef INDEX_ANSWERS_H
#define INDEX_ANSWERS_H

#include "replay/analysis.h"

/* Gives each question the rows that its analysis finds, in `tables`. One that is NULL is made in
 * `p`, with the question's choice. An index that is being written gets the rows instead. */
bool find_answers(const view *v, pool *p, const question *questions, table **tables, size_t count);

/* For an index that is being written: keeps the times of questions that will be asked one by one.
 */
bool answers_keep_times(const view *v, const question *questions, size_t count);

#endif
