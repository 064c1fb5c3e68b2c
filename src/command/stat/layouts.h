/* How `stat` is written, where that is more than its tables. */
#ifndef COMMAND_STAT_LAYOUTS_H
#define COMMAND_STAT_LAYOUTS_H

#include "render/output.h"
#include "table/result.h"

void put_stat_text(output *out, const result *r);

/* The metrics of a diff: both sides of each, its change, and whether that is noise. */
void put_metric_changes(output *out, const result *r);

#endif
