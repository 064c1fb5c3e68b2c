#include "combine/ranking_bounds.h"

#include "table/idle_row.h"

bool ranking_bounds_concern(const ranking_bounds *d, const table *like, const cell *row)
{
    const pattern *wanted = d->ranking->choice.name;
    return !wanted || pattern_matches(wanted, role_text(like, row, ROLE_NAME));
}

static bool is_amount(const table *t, int index)
{
    return index >= 0 && column_is_amount(&t->columns[index]);
}

void ranking_bounds_add(ranking_bounds *d, const cell *bounds)
{
    const table *t = d->ranking;
    const int64_t weight =
        is_amount(t, t->weight_column) ? bounds[t->weight_column].number : INT64_MAX;
    if (t->choice.min > 0 && weight < t->choice.min)
        return;
    d->any = true;
    d->most_weight = max64(d->most_weight, weight);
    d->most_sorted = max64(
        d->most_sorted, is_amount(t, t->sort_column) ? bounds[t->sort_column].number : INT64_MAX);
}

static uint64_t count_certain_rows(const ranking_bounds *d)
{
    table *t = d->ranking;
    uint64_t count = 0;
    if (!is_amount(t, t->sort_column))
        return 0;
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));) {
        const int64_t value = row[t->sort_column].number;
        count += value > d->most_sorted ||
                 (t->choice.by_magnitude && value != UNKNOWN && -value > d->most_sorted);
    }
    return count > d->known_first ? count : d->known_first;
}

bool ranking_bounds_settle(ranking_bounds *d)
{
    table *t = d->ranking;
    if (!d->any)
        return true;
    const uint64_t certain = count_certain_rows(d);
    t->omitted_is_unknown = t->rest_may_be_dropped = true;
    if (certain < t->choice.limit)
        idle_row_give_up_room(t);
    if (t->choice.limit && certain >= t->choice.limit)
        return true;
    buffer advice = {.pool = t->pool};
    if (certain)
        buffer_printf(&advice, "-n %llu, or ", (unsigned long long)certain);
    if (d->most_weight < TIME_LIMIT / 2 && t->columns[t->weight_column].type == COLUMN_TIME)
        buffer_printf(&advice, "--min %lldus, or ", (long long)d->most_weight / US + 1);
    return job_fail(pool_job(t->pool), FAIL_USAGE,
                    "a summary kept only its heaviest rows, and the answer could depend on the "
                    "rest; use %sthe traces themselves",
                    buffer_str(&advice).ptr);
}
