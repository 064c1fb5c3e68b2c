#include "analysis/build/action_count.h"

#include <math.h>

#include "analysis/counters/counter_members.h"

static const column columns[COUNTED_COLUMNS] = {
    [COUNTED_WORK] = {"work_us", COLUMN_TIME},
    [COUNTED_ACTIVE] = {"active_us", COLUMN_TIME},
};

typedef struct {
    double work;
    int64_t active;
} counted;

/* Bazel may leave out a value of 0. */
static double actions_in(const counter_event *e)
{
    for (counter_members m = counter_members_of(e); counter_members_next(&m);)
        if (json_walk_key_is(&m.walk, "action"))
            return m.value;
    return 0;
}

static void add_interval(counted *sum, range *within, int64_t start, int64_t dur, double actions)
{
    const int64_t inside =
        range_measure(within, time_clamp(sum_capped(start, dur))) - range_measure(within, start);
    if (actions > 0 && inside > 0) {
        sum->work += actions * (double)inside;
        sum->active += inside;
    }
}

/* A value is the mean until the next one. The last interval is as long as the one before it. */
static void finish(aggregator *agg)
{
    counted sum = {0};
    int64_t start = UNKNOWN, interval = 0;
    double actions = 0;
    spool_cursor events = open_lane(agg, LANE_COUNTERS);
    for (const record *r; (r = spool_cursor_next(&events));) {
        const counter_event e = counter_event_unpack(r);
        if (!str_is(trace_label_name(agg->trace, e.label), ACTION_COUNTER))
            continue;
        if (start != UNKNOWN) {
            interval = e.time - start;
            add_interval(&sum, agg->view->range, start, interval, actions);
        }
        start = e.time;
        actions = actions_in(&e);
    }
    if (start != UNKNOWN)
        add_interval(&sum, agg->view->range, start, interval, actions);
    const int64_t work = sum.work < (double)TIME_LIMIT ? llround(sum.work) : TIME_LIMIT;
    table_add(agg->out, (cell[]){cell_number(work), cell_number(sum.active)});
}

const analysis counted_actions = {
    .command = "list",
    .name = "counted actions",
    COLUMNS(columns),
    .needs = NEED_COUNTERS,
    .all_threads = true,
    .on_end = finish,
};
