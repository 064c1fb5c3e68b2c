#include "command/check/logged_steps.h"

#include "analysis/registry.h"
#include "statistics/quantile.h"

static int64_t percentile_of(spool *lengths, int percent)
{
    spool_cursor sorted = {.pool = lengths->pool};
    spool_cursor_open(&sorted, lengths, 0);
    quantile q = quantile_percentile(spool_count(lengths, 0), percent);
    for (const record *r; (r = spool_cursor_next(&sorted));)
        quantile_add(&q, r->time);
    return quantile_value(&q);
}

cell measure_steps(table *steps, const rule *r, int percent)
{
    if (r->pattern ? rule_is_of_counters(r) : r->metric_index != STAT_BUSY)
        return NULL_CELL;
    job *j = pool_job(steps->pool);
    pool *p = pool_create(j, "lengths of steps");
    if (!p)
        return NULL_CELL;
    spool lengths;
    spool_init(&lengths, p, j->resources->tuning.table_bytes);
    buffer name = {.pool = p};
    int64_t sum = UNKNOWN;
    const bool counts = r->pattern && r->kind == METRIC_COUNT;
    table_cursor c = table_open(steps);
    for (const cell *row; (row = table_next(&c));) {
        if (r->pattern && !(buffer_set(&name, role_text(steps, row, ROLE_NAME)) &&
                            pattern_matches(r->pattern, buffer_str(&name))))
            continue;
        const int64_t amount = max64(role_number(steps, row, counts ? ROLE_COUNT : ROLE_TOTAL), 0);
        sum = sum_known(sum, amount);
        if (rule_is_of_percentile(r))
            spool_add(&lengths, 0, &(record){.time = amount});
    }
    const int64_t value =
        sum != UNKNOWN && rule_is_of_percentile(r) ? percentile_of(&lengths, percent) : sum;
    pool_destroy(p);
    return cell_number(value);
}
