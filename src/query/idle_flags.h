/* Warns of flags that were accepted but could not change the result. */
#ifndef QUERY_IDLE_FLAGS_H
#define QUERY_IDLE_FLAGS_H

#include "query/answer_file.h"

/* The heeded_flag bits of the flags that the plan has a use for. */
unsigned flags_heeded_by(const plan *asked);

/* `flag_name` is the long name, without dashes. */
bool warn_of_idle_flag(query *q, const char *flag_name, const char *reason);

/* Warns of each flag that no question had a use for, or that was given twice. Call it once all
 * files are read. */
bool warn_of_idle_flags(query *q);

/* For --fold and --percentiles, once it is known which analysis answered. */
bool warn_of_idle_grouping(query *q, const analysis *used);

#endif
