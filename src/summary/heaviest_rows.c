#include "summary/heaviest_rows.h"

#include "base/dict.h"

typedef struct {
    pool *pool;
    table *all;
    dict kept; /* keys */
    buffer key;
} chooser;

static dict_key key_of(chooser *c, const cell *row)
{
    c->key.len = 0;
    table_add_key(c->all, row, &c->key);
    return (dict_key){.a = buffer_str(&c->key)};
}

/* They are the rows that `top --sort` shows first, ties included. */
static bool keep_first_by(chooser *c, const column *amount, size_t count)
{
    table *first = table_create(pool_job(c->pool), c->all->columns, c->all->column_count,
                                &(row_choice){.sort = amount->name, .limit = count});
    if (!first)
        return false;
    table_cursor cursor = table_open(c->all);
    for (const cell *row; (row = table_next(&cursor));)
        table_add(first, row);
    cursor = table_open(first);
    for (const cell *row; (row = table_next(&cursor));)
        dict_add(&c->kept, key_of(c, row));
    table_destroy(first);
    return !job_failed(pool_job(c->pool));
}

/* Returns whether those were all that match. */
static bool keep_first_matches(chooser *c, const pattern *wanted, size_t count)
{
    size_t matches = 0;
    table_cursor cursor = table_open(c->all);
    for (const cell *row; matches <= count && (row = table_next(&cursor));)
        if (call_frame_matches(table_frame(c->all, row), wanted) && ++matches <= count)
            dict_add(&c->kept, key_of(c, row));
    table_close(&cursor);
    return matches <= count;
}

static bool copy_kept_rows(chooser *c, table *into, size_t count)
{
    cell *largest = table_copy_row(c->pool, into, NULL);
    into->whole = c->all->whole;
    into->dropped = (dropped_rows){.largest = largest, .first_kept = count};
    table_cursor cursor = table_open(c->all);
    for (const cell *row; largest && (row = table_next(&cursor));) {
        if (dict_find(&c->kept, key_of(c, row)) != NO_ID) {
            table_add(into, row);
            continue;
        }
        into->dropped.count++;
        for (size_t i = 0; i < into->column_count; i++)
            if (column_is_amount(&into->columns[i]))
                largest[i].number = max64(largest[i].number, row[i].number);
    }
    return !job_failed(pool_job(c->pool));
}

bool heaviest_rows_choose(heaviest_rows *out, pool *p, table *all, size_t count,
                          const analysis_options *options)
{
    chooser c = {p, all, .kept.pool = p, .key.pool = p};
    *out = (heaviest_rows){
        table_give(table_create(pool_job(p), all->columns, all->column_count, NULL), p)};
    bool ok = out->rows != NULL;
    for (size_t i = 0; ok && i < all->column_count; i++)
        ok = !column_is_amount(&all->columns[i]) || keep_first_by(&c, &all->columns[i], count);
    for (size_t i = 0; ok && i < options->metrics.count; i++) {
        if (metric_is_of_counters(options->metrics.items[i].kind))
            continue;
        const pattern *wanted = options->metrics.items[i].pattern;
        ok = !keep_first_matches(&c, wanted, count) || VEC_PUSH(p, out->spared, wanted->source);
    }
    return ok && copy_kept_rows(&c, out->rows, count);
}
