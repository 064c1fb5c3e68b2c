/* Sums up each series of counters that a view shows, in bounded memory however many there are. */
#ifndef ANALYSIS_COUNTERS_COUNTER_SERIES_H
#define ANALYSIS_COUNTERS_COUNTER_SERIES_H

#include "replay/analysis.h"

/* The range is divided into this many equal periods. */
enum { SERIES_PERIODS = 16 };

/* A counter keeps its value until the next sample, so only the periods before the first have none.
 */
typedef struct {
    int64_t samples;
    double first, last, min, max;
    size_t first_period, last_period; /* of those that have a value so far */
    double lows[SERIES_PERIODS], highs[SERIES_PERIODS];
} series_values;

typedef struct {
    uint32_t thread; /* of a page's series; for any other, a thread of its process */
    bool is_of_page;
    str name, id, key;
    series_values values;
} counter_series;

typedef enum {
    SERIES_OF_ALL_THREADS,  /* unless the user chose some */
    SERIES_OF_CHOSEN_PAGES, /* only UpdateCounters, and only on the chosen threads */
} series_scope;

/* The series lasts for the one call. */
typedef void series_visitor(aggregator *agg, const counter_series *s);

/* They come in the order of the threads, and then by name, id and key. */
void for_each_series(aggregator *agg, series_scope scope, series_visitor *visit);

#endif
