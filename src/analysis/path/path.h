/* The columns of list_path, and what the report asks about a path. */
#ifndef ANALYSIS_PATH_PATH_H
#define ANALYSIS_PATH_PATH_H

#include "replay/analysis.h"

/* list_path */
enum {
    STEP_PATH,
    STEP_OCCURRENCE,
    STEP_START,
    STEP_DUR,
    STEP_KIND,
    STEP_PID,
    STEP_TID,
    STEP_FUNCTION,
    STEP_URL,
    STEP_LINE,
    STEP_COLUMN,
    STEP_DETAIL,
    STEP_GUESSED,
    STEP_COLUMNS
};

/* The steps that are alike, added up, the most time first. It has rows only if the range lies in a
 * browser's trace and ends at a mark, a span or a paint. */
extern const analysis path_totals;

enum {
    STEPS_KIND,
    STEPS_FUNCTION,
    STEPS_URL,
    STEPS_LINE,
    STEPS_COLUMN,
    STEPS_DETAIL,    /* for work, only if it outweighs the function */
    STEPS_ELSEWHERE, /* the URL or name of the thread, unless the range ends there */
    STEPS_COUNT,
    STEPS_TIME,
    STEPS_NAMED_TIME, /* of work: the self time of the function or the detail */
    STEPS_GUESSED_TIME,
    STEPS_TIME_BEFORE_GUESS,
    STEPS_POSITIONS, /* the sum of where each lies in its occurrence, in millionths */
    STEPS_COLUMNS
};

#endif
