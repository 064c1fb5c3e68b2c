/* Which of a page's counters keep growing, as they do when it leaks.
 *
 * Garbage counts until it is collected, so a series is judged by its floors: the least value in
 * each eighth of the range. */
#include <math.h>

#include "analysis/counters/counter_series.h"
#include "analysis/counters/counters.h"

enum { FLOORS = 8, PERIODS_PER_FLOOR = SERIES_PERIODS / FLOORS, FEWEST_RISES = 4 };

/* Less than a twentieth of something is next to nothing. */
#define NOTABLE_SHARE 0.05

static const struct {
    const char *key;
    double least_gain;
} watched[] = {
    {"documents", 3},
    {"jsEventListeners", 20},
    {"jsHeapSizeUsed", 2e6},
    {"nodes", 100},
};

static const column columns[GROWING_COLUMNS] = {
    [GROWING_PATH] = PATH_COLUMN,
    [GROWING_PID] = {"pid", COLUMN_TEXT, MERGE_FIRST, ROLE_PID},
    [GROWING_TID] = {"tid", COLUMN_TEXT, MERGE_FIRST, ROLE_TID},
    [GROWING_KEY] = {"key", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    [GROWING_FIRST] = {"first", COLUMN_INTEGER, MERGE_FIRST},
    [GROWING_LAST] = {"last", COLUMN_INTEGER, MERGE_FIRST},
};

/* Before its first sample, a series is taken to have had that value. */
static void find_floors(const series_values *v, double *floors)
{
    for (size_t i = 0; i < SERIES_PERIODS; i++) {
        const double low = i < v->first_period ? v->first : v->lows[i];
        double *own = &floors[i / PERIODS_PER_FLOOR];
        *own = i % PERIODS_PER_FLOOR ? fmin(*own, low) : low;
    }
}

/* A sawtooth that only climbs back to where it has been before gains nothing. */
static bool ends_higher(const double *floors, double least_gain)
{
    double early = floors[0];
    for (size_t i = 1; i < FLOORS / 2; i++)
        early = fmax(early, floors[i]);
    return floors[FLOORS - 1] - early >= fmax(least_gain, early * NOTABLE_SHARE);
}

/* A rise counts only as far as the series never falls back, and no one rise may be half of all. The
 * first is left out, since a page that loads makes it. */
static bool rises_steadily(const double *floors)
{
    double kept = floors[FLOORS - 1], rises[FLOORS];
    for (size_t i = FLOORS - 2; i > 0; i--) {
        rises[i] = fmax(0, kept - floors[i]);
        kept = fmin(kept, floors[i]);
    }
    const double whole = floors[FLOORS - 1] - kept;
    size_t notable = 0;
    for (size_t i = FLOORS - 2; i > 0; i--) {
        if (rises[i] >= whole / 2)
            return false;
        notable += rises[i] >= whole * NOTABLE_SHARE;
    }
    return notable >= FEWEST_RISES;
}

static cell whole_cell(double value)
{
    return cell_number(llround(fmax(-9e18, fmin(value, 9e18))));
}

static void add_if_growing(aggregator *agg, const counter_series *s)
{
    double floors[FLOORS];
    find_floors(&s->values, floors);
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        if (str_is(s->key, watched[i].key) && ends_higher(floors, watched[i].least_gain) &&
            rises_steadily(floors))
            table_add(agg->out,
                      (cell[]){path_cell(agg), cell_text(trace_pid(agg->trace, s->thread)),
                               cell_text(trace_tid(agg->trace, s->thread)), cell_text(s->key),
                               whole_cell(s->values.first), whole_cell(s->values.last)});
}

static void finish(aggregator *agg)
{
    for_each_series(agg, SERIES_OF_CHOSEN_PAGES, add_if_growing);
}

const analysis growing_counters = {
    .id = "growing_counters",
    .command = "list",
    .name = "growing counters",
    COLUMNS(columns),
    .needs = NEED_PAGE_COUNTERS,
    .from_zero = true,
    .on_end = finish,
};
