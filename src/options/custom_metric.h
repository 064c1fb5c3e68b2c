/* The metrics that users define, with -m or in a budget: self(REGEX), max(REGEX) and the like. */
#ifndef OPTIONS_CUSTOM_METRIC_H
#define OPTIONS_CUSTOM_METRIC_H

#include "options/options.h"

#define CUSTOM_METRIC_FORMS "self(RE), total(RE), count(RE), p95(RE), max(RE) or growth(RE)"

/* What stands before the bracket. */
typedef struct {
    metric_kind kind;
    int percent; /* from 1 to 100, for METRIC_PERCENTILE */
} metric_form;

/* In any case of letters. False if it names none. */
bool metric_form_named(str word, metric_form *form);

/* Whether it is a size for a heap profile, and otherwise a time. */
static inline bool metric_weighs_stacks(metric_kind kind)
{
    return kind == METRIC_SELF || kind == METRIC_TOTAL;
}

/* Adds the metric to the options, unless they have it. The result lasts until the next call; it is
 * NULL on failure. */
const custom_metric *custom_metric_add(options *o, metric_form form, str expression);

/* The same for the value of one -m, such as "self(^parse)". A plain name is only noted. */
bool custom_metric_parse(options *o, const char *text);

/* Fails if an -m was a plain name, which few commands take. */
bool refuse_metrics_of_stat(options *o);

#endif
