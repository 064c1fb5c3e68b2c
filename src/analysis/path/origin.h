/* What scheduled the task in which something ran. */
#ifndef ANALYSIS_PATH_ORIGIN_H
#define ANALYSIS_PATH_ORIGIN_H

#include "replay/analysis.h"

/* The view chooses one thread, and its range is the one stretch that ran. There is no row if no
 * link leads to its task. */
extern const analysis task_origin;

enum {
    ORIGIN_KIND,
    ORIGIN_START,
    ORIGIN_PID,
    ORIGIN_TID,
    ORIGIN_FUNCTION,
    ORIGIN_URL,
    ORIGIN_LINE,
    ORIGIN_DETAIL, /* what was asked of the network */
    ORIGIN_COLUMNS
};

#endif
