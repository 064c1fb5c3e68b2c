/* A CI server reads its report whatever the exit status, so a run that fails must not leave the
 * last run's report in place. */
#ifndef CLI_FAILURE_REPORT_H
#define CLI_FAILURE_REPORT_H

#include "cli/destination.h"
#include "query/query.h"
#include "render/formats.h"

/* Writes the query's failure as the output, or else removes the old file. An input, or a file that
 * may not be written, stays as it is. */
void failure_report_write(const query *q, const result_layout *layout, destination *to);

#endif
