/* The rules of a budget file. docs/ci.md has the language. */
#ifndef COMMAND_CHECK_BUDGET_H
#define COMMAND_CHECK_BUDGET_H

#include "analysis/columns.h"
#include "command/check/section.h"
#include "table/unit.h"

/* Amounts are as in cells: a time is in nanoseconds. */
typedef struct {
    const char *text; /* as written, with single spaces between its parts */
    size_t line;
    const range_spec *range;         /* of its section, or NULL; equal sections share one */
    const selector_section *section; /* or NULL; likewise */
    column metric;                   /* of stat */
    size_t metric_index;             /* in a row of stat */
    const pattern *pattern;          /* of a metric such as self() or max(); else NULL */
    metric_kind kind;                /* which of those */
    bool only_warns, relative;
    bool is_floor;                 /* >= in place of <= */
    const column_unit *written_in; /* what its amounts say, where that may be times or sizes */
    double percent;                /* of the base */
    double amount;                 /* the limit, or what is allowed beyond the base */
} rule;

static inline bool rule_is_of_counters(const rule *r)
{
    return r->pattern && metric_is_of_counters(r->kind);
}

static inline bool rule_is_of_percentile(const rule *r)
{
    return r->pattern && r->kind == METRIC_PERCENTILE;
}

/* A function that no sample caught took no time; an input that is missing was not fast. */
static inline bool rule_takes_null_as_zero(const rule *r)
{
    return r->pattern && !rule_is_of_counters(r) && !rule_is_of_percentile(r);
}

/* Whether Ninja's log gives its metric, where there is one. */
static inline bool rule_is_of_whole_wall(const rule *r)
{
    return r->metric_index == STAT_WALL && !r->range;
}

/* Whether it forbids what its section selects. */
static inline bool rule_has_limit_of_zero(const rule *r)
{
    return !r->relative && r->amount == 0;
}

/* Once the unit of the runs is known: makes self() and total() sizes for heap profiles. Returns why
 * the rule does not suit such runs, or NULL if it does. */
const char *rule_take_unit(rule *r, pool *p, bool is_in_bytes);

typedef VEC(rule) budget;

/* Adds the metrics that the rules name to the options, in whose pool everything lives. A failure
 * gives line and column. */
bool budget_read(budget *rules, options *o, const char *path);

/* Fills in the metric of `r` from the value of one -m. */
bool budget_parse_metric(options *o, const char *text, rule *r);

#endif
