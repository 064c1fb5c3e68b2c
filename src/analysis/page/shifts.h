/* The columns of list_shifts, and what the report asks about shifts. */
#ifndef ANALYSIS_PAGE_SHIFTS_H
#define ANALYSIS_PAGE_SHIFTS_H

#include "replay/analysis.h"

enum { SHIFT_PATH, SHIFT_START, SHIFT_SCORE, SHIFT_CAUSE, SHIFT_DETAIL, SHIFT_COLUMNS };

/* largest_shift has this too: see shift_cause. */
enum { SHIFT_OTHERS_SINCE = SHIFT_COLUMNS, LARGEST_SHIFT_COLUMNS };

/* The row of list_shifts with the highest score, if that is enough to be seen. */
extern const analysis largest_shift;

#endif
