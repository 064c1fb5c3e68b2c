/* Warns of flags that were accepted but could not change the result. The table in
 * options/options.c says what each acts on. */
#ifndef QUERY_UNUSED_FLAGS_H
#define QUERY_UNUSED_FLAGS_H

#include "query/answer_file.h"

/* The row_feature bits of all that the plan asks. */
unsigned features_of_plan(const plan *asked);

/* `flag_name` is the long name, without dashes. */
bool warn_of_unused_flag(query *q, const char *flag_name, const char *reason);

/* Warns of each flag that no question had a use for, or that was given twice. Call it once all
 * files are read. */
bool warn_of_unused_flags(query *q);

/* For --fold and --percentiles, once it is known which question was answered. */
bool warn_of_unused_grouping(query *q, const question *answered);

#endif
