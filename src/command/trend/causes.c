/* Finds the functions or events behind a step, as `check` finds those behind a broken rule: the
 * runs just before the step are the base. */
#include "command/trend/history.h"

static bool add_run(history *h, suspects *s, side to, size_t run)
{
    pool *p = pool_create(&h->query->job, "rows");
    table *const *answers =
        p ? parking_restore(&h->rankings, p, h->runs.items[run], QUESTIONS_FOR_SUSPECTS) : NULL;
    const bool ok = answers && suspects_add(s, to, h->questions.items, answers);
    pool_destroy(p);
    return ok;
}

static bool add_points(history *h, const metric_history *m, suspects *s, side to, size_t first,
                       size_t end)
{
    for (size_t value = first; value < end; value++)
        for (size_t run = point_of(h, m, value)->first_run; run < point_of(h, m, value)->end_run;
             run++)
            if (!add_run(h, s, to, run))
                return false;
    return true;
}

topic find_causes(history *h, const metric_history *m, const level_change *c, table *found)
{
    const plateau before = c->before, after = c->after;
    suspects s = {.pool = pool_create(&h->query->job, "rows")};
    const bool ok =
        s.pool && suspects_expect(&s, &m->metric) &&
        add_points(h, m, &s, SIDE_BASE,
                   before.end - min_size(before.end - before.first, LASTING_POINTS), before.end) &&
        add_points(h, m, &s, SIDE_NEW, after.first,
                   min_size(after.first + LASTING_POINTS, after.end));
    const topic cause =
        ok ? suspects_find(&s, &m->metric,
                           change_is_growth(c) ? SUSPECT_WHAT_GREW : SUSPECT_WHAT_SHRANK, found)
           : ABOUT_METRICS;
    suspects_release(&s);
    return cause;
}
