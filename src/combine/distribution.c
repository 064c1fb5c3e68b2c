#include "combine/distribution.h"

#include <math.h>

#include "analysis/columns.h"
#include "statistics/statistics.h"

enum { MOST_OUTLIERS = 5, FEWEST_FOR_OUTLIERS = 5 };

typedef VEC(double) number_vec;

static cell cell_from_number(const column *c, double value)
{
    return c->type == COLUMN_REAL ? cell_real(value)
                                  : cell_number(llround(fmax(-9e18, fmin(value, 9e18))));
}

bool distribution_init(distribution *d, const table *like, size_t range_count)
{
    job *j = pool_job(like->pool);
    *d = (distribution){.pool = pool_create(j, "files"), .like = like, .range_count = range_count};
    d->scratch.pool = d->pool;
    d->range_names = pool_array(d->pool, range_count, sizeof(const char *));
    spool_init(&d->rows, d->pool, j->resources->tuning.table_bytes);
    return d->range_names != NULL;
}

bool distribution_add(distribution *d, size_t range_index, const cell *row)
{
    const cell range_name = row[STAT_RANGE];
    if (range_name.text.ptr && !d->range_names[range_index])
        d->range_names[range_index] = pool_copy(d->pool, range_name.text);
    d->scratch.len = 0;
    for (size_t i = 0; i < d->like->column_count; i++)
        buffer_add(&d->scratch, &row[i].number, sizeof row[i].number);
    return buffer_add_str(&d->scratch, text_of(row[STAT_PATH])) &&
           spool_add(&d->rows, (uint32_t)range_index,
                     &(record){.order = d->row_count++,
                               .blob = d->scratch.bytes,
                               .blob_len = (uint32_t)d->scratch.len});
}

static cell stored_cell(const record *r, size_t index)
{
    return cell_number((int64_t)load64(r->blob + index * sizeof(int64_t)));
}

static cell range_cell(const distribution *d, size_t range_index)
{
    return d->range_names[range_index] ? cell_text(str_of(d->range_names[range_index])) : NULL_CELL;
}

static void load_sorted(distribution *d, spool_cursor *c, size_t range_index, size_t index,
                        number_vec *values)
{
    values->count = 0;
    spool_cursor_open(c, &d->rows, (uint32_t)range_index);
    for (const record *r; (r = spool_cursor_next(c));)
        if (!cell_is_null(stored_cell(r, index)))
            (void)VEC_PUSH(d->pool, *values,
                           number_in(&d->like->columns[index], stored_cell(r, index)));
    sort_numbers(values->items, values->count);
}

bool distribution_values(distribution *d, size_t range_index, size_t column_index, double *values)
{
    spool_cursor c = {.pool = pool_create(pool_job(d->pool), "files")};
    bool known = c.pool && spool_cursor_open(&c, &d->rows, (uint32_t)range_index);
    for (const record *r; known && (r = spool_cursor_next(&c));) {
        known = !cell_is_null(stored_cell(r, column_index));
        *values++ = number_in(&d->like->columns[column_index], stored_cell(r, column_index));
    }
    pool_destroy(c.pool);
    return known;
}

enum { ROW_MEDIAN, ROW_P95, ROW_MAX, SUMMARY_ROWS };

static cell statistic_of(const column *c, const number_vec *sorted, size_t which)
{
    if (sorted->count == 0)
        return NULL_CELL;
    if (which == ROW_MEDIAN)
        return cell_from_number(c, median_of(sorted->items, sorted->count));
    return cell_from_number(
        c, percentile_of(sorted->items, sorted->count, which == ROW_P95 ? 95 : 100));
}

table *distribution_summary(distribution *d)
{
    static const char *const names[SUMMARY_ROWS] = {
        [ROW_MEDIAN] = "median", [ROW_P95] = "p95", [ROW_MAX] = "max"};
    const size_t width = d->like->column_count;
    table *out = table_create(pool_job(d->pool), d->like->columns, width, NULL);
    cell *rows = POOL_ARRAY(d->pool, cell, SUMMARY_ROWS * width);
    spool_cursor c = {.pool = d->pool};
    number_vec values = {0};
    for (size_t range_index = 0; out && rows && range_index < d->range_count; range_index++) {
        for (size_t i = 0; i < width; i++) {
            load_sorted(d, &c, range_index, i, &values);
            for (size_t k = 0; k < SUMMARY_ROWS; k++)
                rows[k * width + i] = statistic_of(&d->like->columns[i], &values, k);
        }
        for (size_t k = 0; k < SUMMARY_ROWS; k++) {
            cell *row = rows + k * width;
            row[STAT_PATH] = cell_text(str_of(names[k]));
            row[STAT_RANGE] = range_cell(d, range_index);
            table_add(out, row);
        }
    }
    return out;
}

static void add_outliers(distribution *d, table *out, size_t range_index, size_t index)
{
    spool_cursor c = {.pool = d->pool};
    number_vec values = {0};
    load_sorted(d, &c, range_index, index, &values);
    if (values.count < FEWEST_FOR_OUTLIERS)
        return;
    const double median = median_of(values.items, values.count);
    const double lower = percentile_of(values.items, values.count, 25),
                 upper = percentile_of(values.items, values.count, 75);
    /* When nearly all runs agree, the fence alone would flag a trifle. */
    const double fence = fmax(upper + 1.5 * (upper - lower), 1.1 * median);
    const column *own = &d->like->columns[index];
    spool_cursor_open(&c, &d->rows, (uint32_t)range_index);
    for (const record *r; (r = spool_cursor_next(&c));)
        if (!cell_is_null(stored_cell(r, index)) && number_in(own, stored_cell(r, index)) > fence)
            table_add(out, (cell[]){cell_text(str_from(record_blob(r),
                                                       d->like->column_count * sizeof(int64_t))),
                                    range_cell(d, range_index), cell_text(str_of(own->name)),
                                    stored_cell(r, index), cell_from_number(own, median)});
    pool_free(d->pool, values.items);
}

table *distribution_outliers(distribution *d)
{
    static const column columns[OUTLIER_COLUMNS] = {
        [OUTLIER_PATH] = {"path", COLUMN_TEXT, MERGE_FIRST, ROLE_PATH},
        [OUTLIER_RANGE] = {"range", COLUMN_TEXT, MERGE_FIRST, ROLE_RANGE},
        [OUTLIER_METRIC] = {"metric", COLUMN_TEXT, MERGE_FIRST},
        [OUTLIER_VALUE] = {"value_us", COLUMN_TIME, MERGE_FIRST},
        [OUTLIER_MEDIAN] = {"median_us", COLUMN_TIME, MERGE_FIRST},
    };
    table *out =
        table_create(pool_job(d->pool), columns, COUNT_OF(columns),
                     &(row_choice){.sort = columns[OUTLIER_VALUE].name, .limit = MOST_OUTLIERS});
    for (size_t range_index = 0; out && range_index < d->range_count; range_index++) {
        for (size_t i = 0; i < d->like->column_count; i++) {
            const column *own = &d->like->columns[i];
            if (i == STAT_BUSY || i == STAT_INP || i == STAT_LCP || i == STAT_ALLOCATED ||
                (own->role == ROLE_CUSTOM &&
                 (own->type == COLUMN_TIME || own->type == COLUMN_BYTES)))
                add_outliers(d, out, range_index, i);
        }
    }
    return out;
}
