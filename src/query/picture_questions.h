/* A picture of a build shows its slices by their subjects. Only reading a file tells its producer,
 * so a picture is asked for in one way for each that has subjects, and once plainly. */
#ifndef QUERY_PICTURE_QUESTIONS_H
#define QUERY_PICTURE_QUESTIONS_H

#include "query/summing.h"

enum { PLAIN_PICTURE = 0, PICTURE_WAYS = 4 };

/* The way that suits the files of that producer. */
size_t picture_way_of(producer_id producer);

/* `plain` asks for a tree or a ranking. `most_events` must last; see events_with_subjects(). */
question picture_question(const question *plain, size_t way, uint64_t *most_events);

/* How many events each of that many files may have, with all their subjects in the tree. */
uint64_t events_with_subjects(uint64_t files);

/* As sum_over_files() for one tree. A build's is of subjects, unless flags say what to group by. */
bool sum_tree_for_picture(query *q, summed_question *tree);

#endif
