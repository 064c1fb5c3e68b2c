/* The lengths behind pN(RE). Percentiles of files do not give that of their run, so these are what
 * is added up and saved. */
#ifndef ANALYSIS_MATCHING_LENGTHS_H
#define ANALYSIS_MATCHING_LENGTHS_H

#include "replay/analysis.h"

/* A row for each length of the slices whose name matches, or if there are none, of the spans, or
 * else of the routes. Only the longest has a name, and a route if it is a request. The question's
 * argument is the pattern. */
extern const analysis matching_lengths;

enum {
    LENGTH_PATH,
    LENGTH_DUR,
    LENGTH_COUNT,
    LENGTH_KIND,
    LENGTH_NAME,
    LENGTH_ROUTE,
    LENGTH_COLUMNS
};

/* In the order in which they are tried. Summaries hold these numbers. */
typedef enum { LENGTHS_OF_SLICES, LENGTHS_OF_SPANS, LENGTHS_OF_ROUTES } length_kind;

#endif
