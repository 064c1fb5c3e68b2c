/* A few rows of `stat` side by side as text, with a line for each metric. */
#ifndef COMMAND_STAT_METRIC_SHEET_H
#define COMMAND_STAT_METRIC_SHEET_H

#include "render/output.h"
#include "table/result.h"

enum { MOST_SIDE_BY_SIDE = 4 };

/* Each row is headed by its range. `named` is as in named_metrics, or 0 for all. */
void put_metrics_by_range(output *out, table *rows, uint64_t named);

typedef bool noise_judge(const result *diff, const char *metric);

/* Two rows, headed by their paths, with the change of each metric and whether that is noise. */
void put_metric_changes(output *out, table *rows, const result *diff, noise_judge *is_noise);

#endif
