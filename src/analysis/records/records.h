/* Analyses that add nothing up: each row is one thing that the trace has. They cover all threads
 * unless some were chosen, and are the tables of docs/sql.md. */
#ifndef ANALYSIS_RECORDS_RECORDS_H
#define ANALYSIS_RECORDS_RECORDS_H

#include "replay/analysis.h"

extern const analysis thread_rows, slice_rows, span_rows, sample_rows, stack_rows, counter_rows;

/* clang-format off */
#define PID_COLUMN {"pid", COLUMN_TEXT, MERGE_FIRST, ROLE_PID}
#define TID_COLUMN {"tid", COLUMN_TEXT, MERGE_FIRST, ROLE_TID}
#define TREE_COLUMNS {"id", COLUMN_INTEGER}, {"parent_id", COLUMN_INTEGER}, {"depth", COLUMN_INTEGER}
/* clang-format on */

#endif
