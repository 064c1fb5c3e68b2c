/* What `trend` knows: the points, and each metric's value at them. */
#ifndef COMMAND_TREND_HISTORY_H
#define COMMAND_TREND_HISTORY_H

#include "base/change_points.h"
#include "command/check/suspects.h"
#include "query/query.h"

/* One night or one commit: a summary, a trace or a folder of runs. */
typedef struct {
    const char *path, *label;
    input_list files;
    size_t first_run, end_run; /* among the runs of all points */
} point;

typedef VEC(point) point_list;

typedef struct {
    rule metric;           /* as a budget has it, without a limit */
    VEC(double) by_run;    /* as in cells; NAN where a run did not record it */
    VEC(double) values;    /* the median of each point that has any */
    VEC(size_t) points;    /* which those are */
    plateau_list plateaus; /* of `values` */
} metric_history;

/* What a table holds besides its rows. */
typedef struct {
    int64_t whole;
    dropped_rows dropped;
} ranking_facts;

/* The rankings of every run, kept until it is known which runs lie around a step. */
typedef struct {
    spool rows;                /* a lane for each run and topic */
    VEC(ranking_facts) facts;  /* by lane */
    const table *like[TOPICS]; /* empty, with the columns of each topic */
    buffer encoded;
} kept_rankings;

typedef struct {
    query *query;
    const range_spec *range;
    point_list points;
    VEC(metric_history) metrics;
    size_t run_count;
    kept_rankings rankings;
} history;

/* The sections of the result. */
enum { TREND_STEPS, TREND_CAUSES };

/* The point at which a value lies. */
static inline const point *point_of(const history *h, const metric_history *m, size_t value)
{
    return &h->points.items[m->points.items[value]];
}

/* points.c: a point for each path, or for each entry of a single folder in natural order. */
bool list_points(query *q, point_list *out);

/* causes.c. `answers` are those of the next run, by topic. */
bool rankings_keep(kept_rankings *kept, table *const *answers);

/* Adds to a suspects_table() what moved most with the step to the plateau `after`, and says which
 * topic that is from. For a step down, the value and the base are swapped. */
topic find_causes(history *h, const metric_history *m, const plateau *after, table *found);

/* wording.c: appends an amount of the metric, rounded and with its unit. */
bool add_amount(buffer *out, const metric_history *m, double amount);

/* Each of these adds findings. `causes` is what find_causes() gave. */
void say_history(history *h, const metric_history *m);
void say_step(history *h, const metric_history *m, const plateau *after, table *causes,
              str evidence);

void put_trend_text(output *out, const result *r);
void put_trend_html(output *out, const result *r);

#endif
