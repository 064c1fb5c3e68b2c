/* The columns of list_waits, and what the report asks about waits. */
#ifndef ANALYSIS_TASKS_WAITS_H
#define ANALYSIS_TASKS_WAITS_H

#include "replay/analysis.h"

/* list_waits */
enum { WAIT_PATH, WAIT_ID, WAIT_START, WAIT_DUR, WAIT_CAUSE, WAIT_DETAIL, WAIT_COLUMNS };

/* The waits that touch the range: one row for each cause and detail, the most time first. */
extern const analysis waits_by_cause;

/* The same at far less cost. Only its rows of `message` and `unknown` can differ. */
extern const analysis waits_without_flows;

enum {
    WAITED_CAUSE, /* network, compile, timer, message, input, frame or unknown */
    WAITED_DETAIL,
    WAITED_COUNT,
    WAITED_TIME,         /* inside the range */
    WAITED_LONGEST_ID,   /* of the wait with the most time inside the range */
    WAITED_FOR_FETCHING, /* a `compile` whose script was still being fetched during one of them */
    WAITED_COLUMNS
};

#endif
