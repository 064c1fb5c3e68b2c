#include "combine/partial_sums.h"

#include "combine/ranking_bounds.h"

/* An upper bound need not be tight, so maxima and medians add up too. */
static void add_amounts(const table *t, cell *into, const cell *row)
{
    for (size_t i = 0; i < t->column_count; i++)
        if (column_is_amount(&t->columns[i]))
            into[i].number = sum_known(into[i].number, row[i].number);
}

/* NO_ID if the first table lacked the row. */
static uint32_t key_id(partial_sums *p, const table *t, const cell *row, bool may_add)
{
    p->key.len = 0;
    if (!table_add_key(t, row, &p->key))
        return NO_ID;
    const dict_key key = {.a = buffer_str(&p->key)};
    return may_add ? dict_add(&p->keys, key) : dict_find(&p->keys, key);
}

bool partial_sums_note(partial_sums *p, const combiner *c, table *rows)
{
    if (!rows->dropped.count || rows->dropped.spares_named_rows)
        return true;
    if (p->tables++ == 0) {
        p->pool = p->keys.pool = p->key.pool = c->out->pool;
        p->most_lacking = table_copy_row(p->pool, rows, NULL);
    }
    if (!p->most_lacking)
        return false;
    p->dropped = rows->dropped;
    add_amounts(rows, p->most_lacking, rows->dropped.largest);
    table_cursor cursor = table_open(rows);
    for (const cell *row; (row = table_next(&cursor));) {
        const uint32_t id = key_id(p, rows, row, p->tables == 1);
        if (id != NO_ID && VEC_COVER(p->pool, p->holders, id))
            p->holders.items[id]++;
    }
    return !job_failed(pool_job(p->pool));
}

static bool rank_whole_sums(partial_sums *p, table *sums, ranking_bounds *d)
{
    cell *bounds = table_copy_row(p->pool, sums, NULL);
    table_cursor cursor = table_open(sums);
    for (const cell *row; bounds && (row = table_next(&cursor));) {
        const uint32_t id = key_id(p, sums, row, false);
        if (id != NO_ID && p->holders.items[id] == p->tables) {
            table_add(d->ranking, row);
        } else if (ranking_bounds_concern(d, sums, row)) {
            memcpy(bounds, p->most_lacking, sums->column_count * sizeof *bounds);
            add_amounts(sums, bounds, row);
            ranking_bounds_add(d, bounds);
        }
    }
    ranking_bounds_add(d, p->most_lacking); /* for the rows that no table kept */
    return !job_failed(pool_job(p->pool));
}

/* Whether the ranking is in an order whose first rows one table is known to have kept. */
static bool follows_a_saved_order(const table *ranking)
{
    return !ranking->choice.name && column_is_amount(&ranking->columns[ranking->sort_column]) &&
           (ranking->choice.min == 0 || ranking->weight_column == ranking->sort_column);
}

bool partial_sums_finish(partial_sums *p, combiner *c, bool callers)
{
    if (p->tables == 0)
        return combiner_finish(c, callers);
    table *ranking = c->out;
    ranking_bounds d = {.ranking = ranking};
    if (c->tables_added == 1 && follows_a_saved_order(ranking))
        d.known_first = p->dropped.first_kept;
    /* The sums go to a table that chooses none, since one below --min may lack a part. */
    table *sums = table_create(pool_job(p->pool), ranking->columns, ranking->column_count, NULL);
    c->out = sums;
    const bool ok = sums && combiner_finish(c, false) && rank_whole_sums(p, sums, &d) &&
                    ranking_bounds_settle(&d);
    table_destroy(sums);
    if (d.known_first && ranking->choice.min == 0) {
        table_skip(ranking, p->dropped.count);
        ranking->omitted_is_unknown = false;
    }
    return ok;
}
