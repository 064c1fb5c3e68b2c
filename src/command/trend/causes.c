/* Finds the functions or events behind a step, as `check` finds those behind a broken rule: the
 * runs just before the step are the base. */
#include "command/trend/history.h"

static bool keep_ranking(kept_rankings *kept, table *rows)
{
    pool *p = kept->rows.pool;
    const uint32_t lane = (uint32_t)kept->facts.count;
    const table **like = &kept->like[lane % TOPICS];
    if (!*like)
        *like = table_create(pool_job(p), rows->columns, rows->column_count, NULL);
    ranking_facts facts = {rows->whole, rows->dropped};
    if (rows->dropped.largest)
        facts.dropped.largest = table_copy_row(p, rows, rows->dropped.largest);
    bool ok = !job_failed(pool_job(p)) && VEC_PUSH(p, kept->facts, facts);
    table_cursor c = table_open(rows);
    uint64_t order = 0;
    for (const cell *row; ok && (row = table_next(&c));) {
        kept->encoded.len = 0;
        ok = table_encode_row(rows, row, &kept->encoded) &&
             spool_add(&kept->rows, lane,
                       &(record){.order = order++,
                                 .blob = kept->encoded.bytes,
                                 .blob_len = (uint32_t)kept->encoded.len});
    }
    table_close(&c);
    return ok;
}

bool rankings_keep(kept_rankings *kept, table *const *answers)
{
    bool ok = true;
    for (topic what = 0; ok && what < TOPICS; what++)
        ok = keep_ranking(kept, answers[what]);
    return ok;
}

/* The table belongs to `p`. */
static table *restore_ranking(kept_rankings *kept, pool *p, size_t lane)
{
    const table *shape = kept->like[lane % TOPICS];
    table *rows =
        table_give(table_create(pool_job(p), shape->columns, shape->column_count, NULL), p);
    cell *row = POOL_ARRAY(p, cell, shape->column_count);
    spool_cursor records = {.pool = p};
    if (!rows || !row || !spool_cursor_open(&records, &kept->rows, (uint32_t)lane))
        return NULL;
    rows->whole = kept->facts.items[lane].whole;
    rows->dropped = kept->facts.items[lane].dropped;
    for (const record *r; (r = spool_cursor_next(&records));) {
        table_decode_row(rows, r->blob, row);
        table_add(rows, row);
    }
    return rows;
}

static bool add_run(history *h, suspects *s, side to, size_t run)
{
    pool *p = pool_create(&h->query->job, "rows");
    table *answers[TOPICS];
    bool ok = p != NULL;
    for (topic what = 0; ok && what < TOPICS; what++)
        ok = (answers[what] = restore_ranking(&h->rankings, p, run * TOPICS + what)) != NULL;
    ok = ok && suspects_add(s, to, answers);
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

topic find_causes(history *h, const metric_history *m, const plateau *after, table *found)
{
    const plateau *before = after - 1;
    const bool grew = after->median > before->median;
    const size_t earliest = before->end - min_size(before->end - before->first, LASTING_POINTS);
    suspects s = {.pool = pool_create(&h->query->job, "rows")};
    const bool ok = s.pool && suspects_expect(&s, &m->metric) &&
                    add_points(h, m, &s, grew ? SIDE_BASE : SIDE_NEW, earliest, before->end) &&
                    add_points(h, m, &s, grew ? SIDE_NEW : SIDE_BASE, after->first,
                               after->first + LASTING_POINTS);
    const topic cause = ok ? suspects_find(&s, &m->metric, found) : ABOUT_METRICS;
    suspects_release(&s);
    return cause;
}
