/* The metrics of a diff as text. */
#ifndef RENDER_METRIC_SHEET_H
#define RENDER_METRIC_SHEET_H

#include "render/output.h"
#include "table/result.h"

/* Both sides of each metric, its change, and whether that is noise. */
void put_metric_changes(output *out, const result *r);

#endif
