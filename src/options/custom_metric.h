/* The metrics that users define, with -m or in a budget: self(REGEX), max(REGEX) and the like. */
#ifndef OPTIONS_CUSTOM_METRIC_H
#define OPTIONS_CUSTOM_METRIC_H

#include "options/options.h"

#define CUSTOM_METRIC_FORMS "self(RE), total(RE), count(RE), max(RE) or growth(RE)"

/* From the word before the bracket, in any case of letters. False if it names no kind. */
bool metric_kind_named(str word, metric_kind *kind);

/* Adds the metric to the options, unless they have it. The result lasts until the next call; it is
 * NULL on failure. */
const custom_metric *custom_metric_add(options *o, metric_kind kind, str expression);

/* The same for the value of one -m, such as "self(^parse)". A plain name is only noted. */
bool custom_metric_parse(options *o, const char *text);

/* Fails if an -m was a plain name, which few commands take. */
bool refuse_metrics_of_stat(options *o);

#endif
