/* Which run a Ninja log belongs to. Logs change nothing in how the traces beside them are grouped.
 */
#ifndef RUNS_LOG_GROUPING_H
#define RUNS_LOG_GROUPING_H

#include "grouping/grouping.h"

/* As grouping_make(). A log joins the run of the traces beneath its folder; if those are several
 * runs, it is of none. So `order` may lack some recordings, and *count says how many it has. */
bool group_with_logs(grouping *out, size_t *count, pool *p, const recording_list *recordings,
                     run_grouping how);

#endif
