/* Warns of flags that were accepted but could not change the result. */
#ifndef QUERY_IDLE_FLAGS_H
#define QUERY_IDLE_FLAGS_H

#include "query/answer_file.h"

/* The heeded_flag bits of all that is asked. */
unsigned flags_heeded_by(const plan *asked);

bool warn_of_idle_flag(query *q, const char *flag_name, const char *reason);

/* Call it once all files are read. */
bool warn_of_idle_flags(query *q);

#endif
