/* Asks each file only the questions that are for its producer; see `only_for` in a question.
 *
 * The pass keeps what the questions need, but only the pass tells the producer. So a file is taken
 * to be of the same producer as the one before it, and is read again if that was wrong. */
#ifndef QUERY_PRODUCER_QUESTIONS_H
#define QUERY_PRODUCER_QUESTIONS_H

#include "query/answer_file.h"

/* As answer_file(). A question that is not for the file has an empty answer. */
bool answer_file_by_producer(file_work *r, const plan *asked, const char *path, size_t threads,
                             file_mode mode);

#endif
