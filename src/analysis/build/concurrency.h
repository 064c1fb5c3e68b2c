/* list concurrency: how many async spans of each name were open at once. */
#ifndef ANALYSIS_BUILD_CONCURRENCY_H
#define ANALYSIS_BUILD_CONCURRENCY_H

#include "replay/analysis.h"

/* The name of the row that takes all spans together. */
#define ALL_SPANS "(all)"

enum {
    CONCURRENCY_PATH,
    CONCURRENCY_NAME,
    CONCURRENCY_COUNT,
    CONCURRENCY_TOTAL,
    CONCURRENCY_ACTIVE, /* the time when any was open */
    CONCURRENCY_MEAN,   /* during that time */
    CONCURRENCY_PEAK,
};

extern const analysis list_concurrency;

#endif
