/* The analyses of counters that users cannot name. */
#ifndef ANALYSIS_COUNTERS_COUNTERS_H
#define ANALYSIS_COUNTERS_COUNTERS_H

#include "replay/analysis.h"

/* For the report: those of Chrome's nodes, jsEventListeners, jsHeapSizeUsed and documents that keep
 * growing on a chosen thread. `first` and `last` are whole numbers, of bytes for the heap. */
extern const analysis growing_counters;

enum {
    GROWING_PATH,
    GROWING_PID,
    GROWING_TID,
    GROWING_KEY,
    GROWING_FIRST,
    GROWING_LAST,
    GROWING_COLUMNS
};

#endif
