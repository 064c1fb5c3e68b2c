#include "command/diff/metric_changes.h"

#include <math.h>

#include "command/diff/layouts.h"
#include "statistics/statistics.h"

static bool load_metric(metric_changes *m, size_t index)
{
    distribution *base = m->sides[SIDE_BASE];
    return !column_holds_text(&base->like->columns[index]) &&
           distribution_values(base, 0, index, m->values) &&
           distribution_values(m->sides[SIDE_NEW], 0, index, m->values + base->row_count);
}

bool metric_changes_begin(metric_changes *m)
{
    const distribution *base = m->sides[SIDE_BASE];
    m->values = POOL_ARRAY(base->pool, double, base->row_count + m->sides[SIDE_NEW]->row_count);
    for (size_t i = 0; m->values && m->test && i < base->like->column_count; i++)
        if (load_metric(m, i))
            permutation_add(&m->test->permutations,
                            noise_test_quantity(m->test, base->like->columns[i].type, m->values));
    return !job_failed(pool_job(base->pool));
}

static double median_amount(double *values, size_t count)
{
    sort_numbers(values, count);
    return median_of(values, count);
}

static bool add_change(metric_changes *m, const column *metric, table *out)
{
    const size_t base_count = m->sides[SIDE_BASE]->row_count;
    const double unit = metric->type == COLUMN_TIME ? US : 1;
    /* The test needs the values by run, so it comes before they are sorted. */
    const double p_value =
        m->test ? permutation_p_value(&m->test->permutations,
                                      noise_test_quantity(m->test, metric->type, m->values))
                : 1;
    const double base = median_amount(m->values, base_count),
                 now = median_amount(m->values + base_count, m->sides[SIDE_NEW]->row_count);
    const cell row[CHANGE_COLUMNS] = {
        [CHANGE_METRIC] = cell_text(str_of(metric->name)),
        [CHANGE_BASE] = cell_real(base / unit),
        [CHANGE_NEW] = cell_real(now / unit),
        [CHANGE_DELTA] = cell_real((now - base) / unit),
        [CHANGE_NOISE] =
            m->test ? cell_number(now == base || p_value > FALSE_ALARM_LEVEL) : NULL_CELL,
        [CHANGE_P_VALUE] = m->test ? cell_real(p_value) : NULL_CELL,
    };
    return table_add(out, row);
}

table *metric_changes_table(metric_changes *m)
{
    static const column columns[CHANGE_COLUMNS] = {
        [CHANGE_METRIC] = {"metric", COLUMN_TEXT, MERGE_FIRST},
        [CHANGE_BASE] = {"base", COLUMN_REAL, MERGE_FIRST},
        [CHANGE_NEW] = {"new", COLUMN_REAL, MERGE_FIRST},
        [CHANGE_DELTA] = {"delta", COLUMN_REAL, MERGE_FIRST, ROLE_DELTA},
        [CHANGE_NOISE] = {"noise", COLUMN_BOOL, MERGE_FIRST, ROLE_NOISE},
        [CHANGE_P_VALUE] = {"p_value", COLUMN_REAL, MERGE_FIRST},
    };
    const table *like = m->sides[SIDE_BASE]->like;
    table *out = table_create(pool_job(like->pool), columns, CHANGE_COLUMNS, NULL);
    for (size_t i = 0; out && i < like->column_count; i++)
        if (load_metric(m, i) && !add_change(m, &like->columns[i], out))
            return NULL;
    return out;
}

table *metric_extremes_table(metric_changes *m)
{
    const table *like = m->sides[SIDE_BASE]->like;
    table *out = table_create(pool_job(like->pool), like->columns, like->column_count, NULL);
    cell *row = POOL_ARRAY(like->pool, cell, like->column_count);
    for (size_t k = 0; out && row && k < 2 * (size_t)SIDES; k++) {
        distribution *runs = m->sides[k / 2];
        for (size_t i = 0; i < like->column_count; i++) {
            row[i] = NULL_CELL;
            if (column_holds_text(&like->columns[i]) || !runs->row_count ||
                !distribution_values(runs, 0, i, m->values))
                continue;
            sort_numbers(m->values, runs->row_count);
            const double value = m->values[k % 2 ? runs->row_count - 1 : 0];
            row[i] = like->columns[i].type == COLUMN_REAL ? cell_real(value)
                                                          : cell_number(llround(value));
        }
        table_add(out, row);
    }
    return out;
}
