/* What sets heap profiles apart from other inputs: they answer few questions, never mix with times,
 * and a folder gives either them or its other traces. */
#ifndef QUERY_HEAP_PROFILES_H
#define QUERY_HEAP_PROFILES_H

#include "query/losses.h"

/* Whether a heap profile has rows for it. */
bool weighs_bytes(const analysis *a);

/* Why the file is passed over unread, since its name tells its unit; or NULL. */
const char *unit_passed_over_by_name(const plan *asked, const input_file *file);

/* Fails the job if the plan has a range, or if heap profiles have no rows for its first question.
 */
bool heap_profile_can_answer(const plan *asked, job *j);

/* The same for any trace. One that is to be passed over for its unit fails as FAIL_NOT_TRACE. */
bool unit_suits_plan(const plan *asked, const trace *t, job *j);

/* Fails the query if the file's unit is not that of the files before it, or of --min. */
bool units_agree(query *q, const file_answers *answered, const cell *input);

/* Once all files are read: marks the heap profiles that were passed over in a folder with no other
 * trace. NULL if there are none, and on failure. */
bool *lone_heap_profiles(pool *p, const plan *asked, const file_fates *fates);

#endif
