#include "combine/sum.h"

#include "statistics/quantile.h"

/* A spilled record's key is that of its row, then a length in big-endian order. That is 0 for a row
 * itself, and 1 more than a length behind a median, so a key's rows come first. */
enum { KEY_SUFFIX = sizeof(uint64_t) };

static bool start_held_sums(combiner *c)
{
    pool_destroy(c->held.pool);
    pool *p = pool_create(pool_job(c->pool), "distinct names");
    c->held = (held_sums){.pool = p, .keys.pool = p, .texts.pool = p};
    return p != NULL;
}

bool combiner_init(combiner *c, combine_mode mode, table *out)
{
    pool *p =
        out ? pool_create(pool_job(out->pool), mode == COMBINE_TREE ? "call-tree nodes" : "rows")
            : NULL;
    *c = (combiner){.pool = p, .mode = mode, .out = out, .key.pool = p};
    path_tree_init(&c->tree, p);
    if (p)
        spool_init(&c->spilled, p, pool_job(p)->resources->tuning.table_bytes);
    return p && (mode != COMBINE_SUM || start_held_sums(c));
}

void merge_row(const table *t, cell *sums, const cell *row)
{
    for (size_t i = 0; i < t->column_count; i++) {
        if (t->columns[i].merge == MERGE_SUM)
            sums[i].number = sum_known(sums[i].number, row[i].number);
        else if (t->columns[i].merge == MERGE_MAX)
            sums[i] = larger_cell(&t->columns[i], sums[i], row[i]);
        else if (t->columns[i].merge >= MERGE_MEDIAN)
            sums[i] = NULL_CELL;
    }
}

/* c->key holds the row's key. Sorting by a hash first spares most comparisons of text. */
static bool spill(combiner *c, uint64_t suffix, int64_t count, const cell *row)
{
    record r = {.time = (int64_t)(hash_key(0, (dict_key){.a = buffer_str(&c->key)}) >> 2),
                .order = c->tables_added,
                .value = count,
                .key_len = (uint32_t)(c->key.len + KEY_SUFFIX)};
    suffix = __builtin_bswap64(suffix);
    if (!buffer_add(&c->key, &suffix, KEY_SUFFIX) ||
        (row && !table_encode_row(c->out, row, &c->key)))
        return false;
    r.blob = c->key.bytes;
    r.blob_len = (uint32_t)c->key.len;
    return spool_add(&c->spilled, 0, &r);
}

static bool spill_held_sums(combiner *c)
{
    bool ok = true;
    for (uint32_t key = 0; ok && key < dict_count(&c->held.keys); key++)
        ok = buffer_set(&c->key, dict_str(&c->held.keys, key)) &&
             spill(c, 0, 0, &c->held.cells.items[key * c->out->column_count]);
    return ok && start_held_sums(c);
}

static bool hold_new_row(combiner *c, const cell *row)
{
    held_sums *held = &c->held;
    for (size_t i = 0; i < c->out->column_count; i++) {
        cell kept = row[i];
        const uint32_t text = kept.text.ptr ? dict_add_str(&held->texts, kept.text) : 0;
        if (text == NO_ID)
            return false;
        if (kept.text.ptr)
            kept.text = dict_str(&held->texts, text);
        if (!VEC_PUSH(held->pool, held->cells, kept))
            return false;
    }
    held->bytes += 2 * (c->key.len + sizeof(dict_entry)) + c->out->column_count * sizeof(cell);
    return held->bytes <= pool_job(c->pool)->resources->tuning.spool_bytes / 2 ||
           spill_held_sums(c);
}

static bool add_row(combiner *c, const cell *row)
{
    const size_t width = c->out->column_count;
    c->key.len = 0;
    const uint32_t key = table_add_key(c->out, row, &c->key)
                             ? dict_add_str(&c->held.keys, buffer_str(&c->key))
                             : NO_ID;
    if (key == NO_ID || key * width == c->held.cells.count)
        return key != NO_ID && hold_new_row(c, row);
    merge_row(c->out, &c->held.cells.items[key * width], row);
    return true;
}

bool combiner_add(combiner *c, table *rows)
{
    c->tables_added++;
    c->out->whole = sum_capped(c->out->whole, rows->whole);
    if (c->mode == COMBINE_TREE)
        return path_tree_add_rows(&c->tree, rows);
    bool ok = true;
    table_cursor cursor = table_open(rows);
    for (const cell *row; ok && (row = table_next(&cursor));)
        ok = c->mode == COMBINE_SUM ? add_row(c, row) : table_add(c->out, row);
    table_close(&cursor);
    table_skip(c->out, table_omitted(rows));
    return ok;
}

bool combiner_add_lengths(combiner *c, table *lengths)
{
    bool ok = true;
    table_cursor cursor = table_open(lengths);
    for (const cell *row; ok && (row = table_next(&cursor));) {
        c->key.len = 0;
        ok = table_add_key(lengths, row, &c->key) &&
             spill(c, (uint64_t)max64(0, row[lengths->column_count - 1].number) + 1,
                   max64(1, role_number(lengths, row, ROLE_COUNT)), NULL);
    }
    table_close(&cursor);
    return ok;
}

/* The sum of the spilled records of one key. */
typedef struct {
    buffer first; /* the record that the texts of `row` point into */
    size_t key_len;
    cell *row, *other;
    int64_t count, lengths; /* how many lengths the row stands for, and how many have come */
    __uint128_t total;
    quantile median, p50, p95, p99;
    bool has_row;
} key_sum;

/* The lengths come after all rows of their key, and shortest first. */
static void add_length(const table *t, key_sum *sum, int64_t length, int64_t count)
{
    if (sum->lengths == 0) {
        sum->count = sum->has_row ? max64(0, role_number(t, sum->row, ROLE_COUNT)) : 0;
        sum->median = quantile_median((uint64_t)sum->count);
        sum->p50 = quantile_percentile((uint64_t)sum->count, 50);
        sum->p95 = quantile_percentile((uint64_t)sum->count, 95);
        sum->p99 = quantile_percentile((uint64_t)sum->count, 99);
    }
    sum->lengths = sum_capped(sum->lengths, count);
    sum->total += (__uint128_t)length * (uint64_t)count;
    quantile_add_many(&sum->median, length, (uint64_t)count);
    quantile_add_many(&sum->p50, length, (uint64_t)count);
    quantile_add_many(&sum->p95, length, (uint64_t)count);
    quantile_add_many(&sum->p99, length, (uint64_t)count);
}

static void add_spilled(const combiner *c, key_sum *sum, const record *r)
{
    const uint64_t suffix = __builtin_bswap64(load64(r->blob + sum->key_len));
    if (suffix) {
        add_length(c->out, sum, (int64_t)suffix - 1, r->value);
        return;
    }
    table_decode_row(c->out, (sum->has_row ? r->blob : sum->first.bytes) + r->key_len,
                     sum->has_row ? sum->other : sum->row);
    if (sum->has_row)
        merge_row(c->out, sum->row, sum->other);
    sum->has_row = true;
}

static void fill_from_lengths(const table *t, key_sum *sum)
{
    const uint64_t count = (uint64_t)max64(sum->count, 1);
    const int64_t values[] = {[MERGE_MEDIAN] = quantile_value(&sum->median),
                              [MERGE_MEAN] = (int64_t)((sum->total + count / 2) / count),
                              [MERGE_P50] = quantile_value(&sum->p50),
                              [MERGE_P95] = quantile_value(&sum->p95),
                              [MERGE_P99] = quantile_value(&sum->p99)};
    for (size_t i = 0; i < t->column_count; i++) {
        const column_merge merge = t->columns[i].merge;
        if (merge >= MERGE_MEDIAN && sum->lengths == sum->count)
            sum->row[i].number = values[merge];
        else if (merge > MERGE_MEDIAN)
            sum->row[i] = NULL_CELL;
    }
}

static bool write_sum(const combiner *c, key_sum *sum)
{
    if (sum->has_row && sum->lengths)
        fill_from_lengths(c->out, sum);
    return !sum->has_row || table_add(c->out, sum->row);
}

static bool merge_spilled(combiner *c)
{
    const size_t width = c->out->column_count;
    key_sum sum = {.first.pool = c->pool,
                   .row = POOL_ARRAY(c->pool, cell, width),
                   .other = POOL_ARRAY(c->pool, cell, width)};
    spool_cursor records = {.pool = c->pool};
    bool ok =
        sum.row && sum.other && spill_held_sums(c) && spool_cursor_open(&records, &c->spilled, 0);
    for (const record *r = ok ? spool_cursor_next(&records) : NULL; ok && r;) {
        if (!buffer_set(&sum.first, record_blob(r)))
            return false;
        sum.key_len = r->key_len - KEY_SUFFIX;
        sum.total = 0;
        sum.lengths = sum.has_row = 0;
        for (; r && r->key_len - KEY_SUFFIX == sum.key_len &&
               memcmp(r->blob, sum.first.bytes, sum.key_len) == 0;
             r = spool_cursor_next(&records))
            add_spilled(c, &sum, r);
        ok = write_sum(c, &sum);
    }
    return ok;
}

bool combiner_finish(combiner *c, bool callers)
{
    bool ok = spool_flush(&c->spilled);
    if (c->mode == COMBINE_TREE)
        ok = (callers ? path_tree_write_callers : path_tree_write)(&c->tree, c->out);
    else if (spool_count(&c->spilled, 0))
        ok = ok && merge_spilled(c);
    for (size_t at = 0; ok && at < c->held.cells.count; at += c->out->column_count)
        ok = table_add(c->out, &c->held.cells.items[at]);
    pool_destroy(c->held.pool);
    pool_destroy(c->pool);
    c->pool = NULL;
    return ok && !job_failed(pool_job(c->out->pool));
}
