/* From a job's failure to the library's status. */
#ifndef API_STATUS_H
#define API_STATUS_H

#include "base/job.h"
#include "hotspan.h"

hotspan_status status_of(const job *j);

/* Writes where the job first lost data. False if it lost none. */
bool describe_loss(const job *j, char *out, size_t size);

#endif
