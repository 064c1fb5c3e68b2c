#include "combine/distribution.h"

#include <math.h>

#include "base/statistics.h"

enum { MOST_OUTLIERS = 5, FEWEST_FOR_OUTLIERS = 5 };

typedef VEC(double) number_vec;

static cell cell_from_number(const column *c, double value)
{
    return c->type == COLUMN_REAL ? cell_real(value)
                                  : cell_number(llround(fmax(-9e18, fmin(value, 9e18))));
}

bool distribution_init(distribution *s, const table *like, size_t range_count)
{
    job *j = pool_job(like->pool);
    *s = (distribution){.pool = pool_create(j, "files"), .like = like, .range_count = range_count};
    s->scratch.pool = s->pool;
    s->range_names = pool_array(s->pool, range_count, sizeof(const char *));
    spool_init(&s->rows, s->pool, j->resources->tuning.table_bytes);
    return s->range_names != NULL;
}

bool distribution_add(distribution *s, size_t range_index, const cell *row)
{
    const cell range_name = table_cell(s->like, row, "range");
    if (range_name.text.ptr && !s->range_names[range_index])
        s->range_names[range_index] = pool_copy(s->pool, range_name.text);
    s->scratch.len = 0;
    for (size_t i = 0; i < s->like->column_count; i++)
        buffer_add(&s->scratch, &row[i].number, sizeof row[i].number);
    return buffer_add_str(&s->scratch, table_text(s->like, row, "path")) &&
           spool_add(&s->rows, (uint32_t)range_index,
                     &(record){.order = s->row_count++,
                               .blob = s->scratch.bytes,
                               .blob_len = (uint32_t)s->scratch.len});
}

static cell stored_cell(const record *r, size_t index)
{
    return cell_number((int64_t)load64(r->blob + index * sizeof(int64_t)));
}

static cell range_cell(const distribution *s, size_t range_index)
{
    return s->range_names[range_index] ? cell_text(str_of(s->range_names[range_index])) : NULL_CELL;
}

static void load_sorted(distribution *s, spool_cursor *c, size_t range_index, size_t index,
                        number_vec *values)
{
    values->count = 0;
    spool_cursor_open(c, &s->rows, (uint32_t)range_index);
    for (const record *r; (r = spool_cursor_next(c));)
        if (!cell_is_null(stored_cell(r, index)))
            (void)VEC_PUSH(s->pool, *values,
                           number_in(&s->like->columns[index], stored_cell(r, index)));
    sort_numbers(values->items, values->count);
}

bool spread_values(distribution *s, size_t range_index, size_t column_index, double *values)
{
    spool_cursor c = {.pool = pool_create(pool_job(s->pool), "files")};
    bool known = c.pool && spool_cursor_open(&c, &s->rows, (uint32_t)range_index);
    for (const record *r; known && (r = spool_cursor_next(&c));) {
        known = !cell_is_null(stored_cell(r, column_index));
        *values++ = number_in(&s->like->columns[column_index], stored_cell(r, column_index));
    }
    pool_destroy(c.pool);
    return known;
}

table *distribution_summary(distribution *s)
{
    static const char *const names[] = {"median", "p95", "max"};
    const size_t width = s->like->column_count;
    table *out = table_create(pool_job(s->pool), s->like->columns, width, NULL);
    cell *rows = POOL_ARRAY(s->pool, cell, COUNT_OF(names) * width);
    spool_cursor c = {.pool = s->pool};
    number_vec values = {0};
    for (size_t range_index = 0; out && rows && range_index < s->range_count; range_index++) {
        for (size_t i = 0; i < width; i++) {
            const column *own = &s->like->columns[i];
            load_sorted(s, &c, range_index, i, &values);
            for (size_t k = 0; k < COUNT_OF(names); k++)
                rows[k * width + i] =
                    strcmp(own->name, "path") == 0    ? cell_text(str_of(names[k]))
                    : strcmp(own->name, "range") == 0 ? range_cell(s, range_index)
                    : values.count == 0
                        ? NULL_CELL
                        : cell_from_number(own, k == 0 ? median_of(values.items, values.count)
                                                       : percentile_of(values.items, values.count,
                                                                       k == 1 ? 95 : 100));
        }
        for (size_t k = 0; k < COUNT_OF(names); k++)
            table_add(out, rows + k * width);
    }
    return out;
}

static void add_outliers(distribution *s, table *out, size_t range_index, size_t index)
{
    spool_cursor c = {.pool = s->pool};
    number_vec values = {0};
    load_sorted(s, &c, range_index, index, &values);
    if (values.count < FEWEST_FOR_OUTLIERS)
        return;
    const double median = median_of(values.items, values.count);
    const double lower = percentile_of(values.items, values.count, 25),
                 upper = percentile_of(values.items, values.count, 75);
    /* When nearly all runs agree, the fence alone would flag a trifle. */
    const double fence = fmax(upper + 1.5 * (upper - lower), 1.1 * median);
    const column *own = &s->like->columns[index];
    spool_cursor_open(&c, &s->rows, (uint32_t)range_index);
    for (const record *r; (r = spool_cursor_next(&c));)
        if (!cell_is_null(stored_cell(r, index)) && number_in(own, stored_cell(r, index)) > fence)
            table_add(out, (cell[]){cell_text(str_from(record_blob(r),
                                                       s->like->column_count * sizeof(int64_t))),
                                    range_cell(s, range_index), cell_text(str_of(own->name)),
                                    stored_cell(r, index), cell_from_number(own, median)});
    pool_free(s->pool, values.items);
}

table *distribution_outliers(distribution *s)
{
    static const column columns[] = {
        {"path", COLUMN_TEXT, MERGE_FIRST, ROLE_PATH},
        {"range", COLUMN_TEXT, MERGE_FIRST, ROLE_RANGE},
        {"metric", COLUMN_TEXT, MERGE_FIRST},
        {"value_us", COLUMN_TIME, MERGE_FIRST},
        {"median_us", COLUMN_TIME, MERGE_FIRST},
    };
    table *out = table_create(pool_job(s->pool), columns, COUNT_OF(columns),
                              &(row_choice){.sort = "value_us", .limit = MOST_OUTLIERS});
    for (size_t range_index = 0; out && range_index < s->range_count; range_index++) {
        for (size_t i = 0; i < s->like->column_count; i++) {
            const str name = str_of(s->like->columns[i].name);
            if (str_is(name, "busy_us") || str_is(name, "inp_us") || str_is(name, "lcp_us") ||
                str_ends(name, ")_us"))
                add_outliers(s, out, range_index, i);
        }
    }
    return out;
}
