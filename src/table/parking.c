#include "table/parking.h"

enum { WINDOW_BYTES = 64 << 10 };

#define NO_SHAPE UINT64_MAX

/* Stands before the rows of a table. The row of dropped_rows.largest, if any, comes first. Each row
 * is its length, and its cells as table_encode_row() has them. */
typedef struct {
    uint64_t shape, rows;
    int64_t whole;
    uint64_t dropped, first_kept, spares_named_rows, has_largest;
} table_head;

void parking_init(parking *lot, pool *p)
{
    *lot = (parking){p, .encoded.pool = p};
    store_init(&lot->bytes, p, pool_job(p)->resources->tuning.table_bytes);
}

static bool have_same_columns(const table *a, const table *b)
{
    bool same = a->column_count == b->column_count;
    for (size_t i = 0; same && i < a->column_count; i++) {
        const column *x = &a->columns[i], *y = &b->columns[i];
        same = strcmp(x->name, y->name) == 0 && x->type == y->type && x->merge == y->merge &&
               x->role == y->role;
    }
    return same;
}

static bool find_shape(parking *lot, const table *t, uint64_t *shape)
{
    for (*shape = 0; *shape < lot->shapes.count; ++*shape)
        if (have_same_columns(&lot->shapes.items[*shape], t))
            return true;
    const table added = {.columns = POOL_ARRAY(lot->pool, column, t->column_count),
                         .column_count = t->column_count};
    for (size_t i = 0; added.columns && i < t->column_count; i++) {
        added.columns[i] = t->columns[i];
        added.columns[i].name = pool_copy(lot->pool, str_of(t->columns[i].name));
    }
    return !job_failed(pool_job(lot->pool)) && VEC_PUSH(lot->pool, lot->shapes, added);
}

static bool add_row(parking *lot, const table *t, const cell *row)
{
    lot->encoded.len = 0;
    if (!table_encode_row(t, row, &lot->encoded))
        return false;
    const uint32_t len = (uint32_t)lot->encoded.len;
    return store_append(&lot->bytes, &len, sizeof len) &&
           store_append(&lot->bytes, lot->encoded.bytes, len);
}

static bool add_table(parking *lot, table *t)
{
    if (!t)
        return store_append(&lot->bytes, &(table_head){NO_SHAPE}, sizeof(table_head));
    const dropped_rows *dropped = &t->dropped;
    table_head head = {.rows = table_row_count(t),
                       .whole = t->whole,
                       .dropped = dropped->count,
                       .first_kept = dropped->first_kept,
                       .spares_named_rows = dropped->spares_named_rows,
                       .has_largest = dropped->largest != NULL};
    bool ok = find_shape(lot, t, &head.shape) && store_append(&lot->bytes, &head, sizeof head) &&
              (!dropped->largest || add_row(lot, t, dropped->largest));
    table_cursor c = head.rows ? table_open(t) : (table_cursor){0};
    for (const cell *row; ok && (row = table_next(&c));)
        ok = add_row(lot, t, row);
    table_close(&c);
    return ok && !job_failed(pool_job(t->pool));
}

bool parking_add(parking *lot, table *const *tables, size_t count, parking_place *place)
{
    place->start = store_size(&lot->bytes);
    for (size_t i = 0; i < count; i++)
        if (!add_table(lot, tables[i]))
            return false;
    place->end = store_size(&lot->bytes);
    return true;
}

parking_reader parking_open(const parking *lot, pool *p, parking_place place)
{
    return (parking_reader){lot, p, place, {.pool = p}};
}

/* The bytes last until the next call. NULL on failure. */
static const char *take_bytes(parking_reader *r, size_t len)
{
    buffer *window = &r->window;
    if (window->len - r->used < len) {
        if (r->used)
            memmove(window->bytes, window->bytes + r->used, window->len -= r->used);
        r->used = 0;
        const size_t more = min_size(max_size(len, WINDOW_BYTES), r->unread.end - r->unread.start);
        char *room = buffer_room(window, more);
        if (!room || !store_read(&r->lot->bytes, r->unread.start, room, more))
            return NULL;
        window->len += more;
        r->unread.start += more;
    }
    r->used += len;
    return window->bytes + r->used - len;
}

static const cell *read_row(parking_reader *r)
{
    uint32_t len;
    const char *bytes = take_bytes(r, sizeof len);
    if (!bytes)
        return NULL;
    memcpy(&len, bytes, sizeof len);
    if (!(bytes = take_bytes(r, len)))
        return NULL;
    table_decode_row(r->shape, bytes, r->row.items);
    return r->row.items;
}

bool parking_next_table(parking_reader *r)
{
    table_head head;
    const char *bytes = take_bytes(r, sizeof head);
    if (!bytes)
        return false;
    memcpy(&head, bytes, sizeof head);
    r->shape = head.shape == NO_SHAPE ? NULL : &r->lot->shapes.items[head.shape];
    r->rows_left = head.rows;
    r->whole = head.whole;
    r->dropped = (dropped_rows){head.dropped, head.first_kept, head.spares_named_rows};
    if (r->shape && !VEC_COVER(r->pool, r->row, r->shape->column_count))
        return false;
    const cell *largest = r->shape && head.has_largest ? read_row(r) : NULL;
    if (largest)
        r->dropped.largest = table_copy_row(r->pool, r->shape, largest);
    return !job_failed(pool_job(r->pool));
}

const cell *parking_next_row(parking_reader *r)
{
    if (r->rows_left == 0)
        return NULL;
    r->rows_left--;
    return read_row(r);
}

table **parking_restore(const parking *lot, pool *p, parking_place place, size_t count)
{
    table **tables = pool_array(p, count, sizeof(table *));
    parking_reader r = parking_open(lot, p, place);
    for (size_t i = 0; tables && i < count && parking_next_table(&r); i++) {
        if (!r.shape)
            continue;
        table *t = tables[i] =
            table_give(table_create(pool_job(p), r.shape->columns, r.shape->column_count, NULL), p);
        if (!t)
            return NULL;
        t->whole = r.whole;
        t->dropped = r.dropped;
        for (const cell *row; (row = parking_next_row(&r));)
            table_add(t, row);
    }
    return job_failed(pool_job(p)) ? NULL : tables;
}
