/* What `trend` knows: the points, and each metric's value at them. */
#ifndef COMMAND_TREND_HISTORY_H
#define COMMAND_TREND_HISTORY_H

#include "command/check/suspects.h"
#include "query/query.h"
#include "statistics/change_points.h"
#include "table/parking.h"

/* One night or one commit: a summary, a trace or a folder of runs. */
typedef struct {
    const char *path, *label;
    input_list files;
    size_t first_run, end_run; /* among the runs of all points */
    bool has_no_run, has_log;
} point;

typedef VEC(point) point_list;

typedef struct {
    rule metric;        /* as a budget has it, without a limit */
    VEC(double) by_run; /* as in cells; NAN where a run did not record it */
    VEC(double) values; /* the median of each point that has any */
    VEC(size_t) points; /* which those are */
    series_shape shape; /* of `values` */
} metric_history;

typedef struct {
    query *query;
    const range_spec *range;
    question_list questions;
    point_list points;
    bool are_entries; /* of one folder, so that their names give their order */
    VEC(metric_history) metrics;

    /* The rankings of every run wait until it is known which runs lie around a step. */
    parking rankings;
    VEC(parking_place) runs;
} history;

/* The sections of the result. */
enum { TREND_STEPS, TREND_CAUSES };

/* The point at which a value lies. */
static inline const point *point_of(const history *h, const metric_history *m, size_t value)
{
    return &h->points.items[m->points.items[value]];
}

/* points.c: a point for each path, or for each entry of a single folder in natural order. */
bool list_points(history *h, point_list *out);

/* Once they are read: fails the query if the points are a folder's entries, named by commits. Each
 * of the `named` that had no run is a loss if it is numbered like one that had. */
bool check_points(const history *h, const point_list *named);

/* A change from one level to another. */
typedef struct {
    enum { CHANGE_STEP, CHANGE_UNCONFIRMED, CHANGE_DRIFT } kind;
    plateau before, after;
} level_change;

static inline bool change_is_growth(const level_change *c)
{
    return c->after.median > c->before.median;
}

/* causes.c: adds to a suspects_table() what moved most with the change, and says which topic that
 * is from. */
topic find_causes(history *h, const metric_history *m, const level_change *c, table *found);

/* wording.c: appends an amount of the metric, rounded and with its unit. */
bool add_amount(buffer *out, const metric_history *m, double amount);

/* Each of these adds findings. `causes` is what find_causes() gave. */
void say_history(history *h, const metric_history *m);
void say_change(history *h, const metric_history *m, const level_change *c, table *causes,
                str evidence);

void put_trend_text(output *out, const result *r);
void put_trend_html(output *out, const result *r);

#endif
