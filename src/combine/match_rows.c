#include "combine/match_rows.h"

#include "base/dict.h"
#include "combine/match_key.h"
#include "combine/minified.h"
#include "combine/path_ends.h"

/* Rows that are left unpaired go through stages. In the first ones they pair by the ends of their
 * paths, which get shorter by one part each time. Then there is one for each match key. */
typedef uint32_t stage;
enum { PATH_STAGES = 32, BY_FILE_NAME = PATH_STAGES - 1, STAGES = PATH_STAGES + MATCH_KEYS };

/* Two kinds of lane hold two kinds of record.
 *
 * A row record sorts by what it is matched on: `time` is the hash of a match key and `dur` its
 * length. The blob has that match key, perhaps the row's key, and then its encoded key cells.
 * `order` is the row's number, and `label` its side.
 *
 * In a lane of amounts, `time` is the row's number. A heading, whose `dur` is HEADING, sorts first.
 * The amounts follow it in `cpu` and `value`, with the side in `label` and the run in `thread`. */
enum {
    LANE_DISTINCT_ROWS,                         /* one for each side */
    LANE_UNPAIRED = LANE_DISTINCT_ROWS + SIDES, /* one for each stage */
    LANE_BASE_AMOUNTS = LANE_UNPAIRED + STAGES, /* a heading's `value` is the row's partner */
    LANE_AMOUNTS, /* those of the new side, and at last all; a heading's blob is the key cells */
};

enum { HEADING = 1 };

bool matcher_init(row_matcher *m, pool *p, const table *like, bool names_are_urls)
{
    VEC(column) keys = {0};
    for (size_t i = 0; i < like->column_count; i++)
        if (like->columns[i].merge == MERGE_KEY && !VEC_PUSH(p, keys, like->columns[i]))
            return false;
    *m = (row_matcher){.pool = p,
                       .keys = table_create(pool_job(p), keys.items, keys.count, NULL),
                       .names_are_urls = names_are_urls,
                       .key = POOL_ARRAY(p, cell, keys.count),
                       .scratch.pool = p,
                       .held = {{.pool = p}, {.pool = p}},
                       .cursor.pool = p};
    spool_init(&m->records, p, pool_job(p)->resources->tuning.table_bytes);
    return m->keys && m->key;
}

/* Row records */

static str match_key_of(const record *r)
{
    return str_first(record_blob(r), (size_t)r->dur);
}

static str key_cells_of(const record *r)
{
    return str_from(record_blob(r), r->key_len);
}

static bool are_alike(const record *a, const record *b)
{
    return a->time == b->time && str_equal(match_key_of(a), match_key_of(b));
}

/* The order of a lane, but for the rows' numbers. A lane that has ended, NULL, comes last. */
static int compare_rows(const record *a, const record *b)
{
    if (!a || !b)
        return a ? -1 : 1;
    if (a->time != b->time)
        return ORDER_OF(a->time, b->time);
    if (a->dur != b->dur)
        return ORDER_OF(b->dur, a->dur);
    return str_compare((str){a->blob, a->key_len}, (str){b->blob, b->key_len});
}

static bool write_match_key(row_matcher *m, stage at)
{
    buffer *out = &m->scratch;
    const call_frame row = table_frame(m->keys, m->key);
    if (at < PATH_STAGES)
        return path_ends_write(out, row.name, PATH_STAGES - at);
    const match_key by = at - PATH_STAGES;
    return match_key_write(out, by, row, m->names_are_urls) &&
           (!minified_name_is_arbitrary(m->minified, row) || match_key_add_place(out, by, row));
}

/* Makes `r` the record of the row in m->key. Its blob lasts until the next one is made. */
static bool make_row_record(row_matcher *m, stage at, bool sorts_by_key, record *r)
{
    buffer *blob = &m->scratch;
    if (!write_match_key(m, at))
        return false;
    r->time = (int64_t)(hash_key(0, (dict_key){.a = buffer_str(blob)}) >> 2);
    r->dur = (int64_t)blob->len;
    if (sorts_by_key && !table_add_key(m->keys, m->key, blob))
        return false;
    r->key_len = (uint32_t)blob->len;
    if (!table_encode_row(m->keys, m->key, blob))
        return false;
    r->blob = blob->bytes;
    r->blob_len = (uint32_t)blob->len;
    return true;
}

/* A copy that outlasts the next step of the record's cursor. On failure its blob is stale, so the
 * caller must stop. */
static bool hold(record *copy, buffer *room, const record *r)
{
    *copy = *r;
    if (!buffer_set(room, record_blob(r)))
        return false;
    copy->blob = room->bytes;
    return true;
}

/* Matching a run with the runs before it */

/* Walks the rows of a run beside the distinct rows of its side. Both are sorted by stable place,
 * and within that by key. */
typedef struct {
    row_matcher *matcher;
    side side;
    size_t run;
    spool_cursor own_rows, known_rows;
    const record *own, *known;
} run_walk;

static bool sort_run(row_matcher *m, table *rows, const int columns[AMOUNT_KINDS], spool *into)
{
    bool ok = true;
    uint64_t order = 0;
    const stage place = m->names_hold_paths ? BY_FILE_NAME : PATH_STAGES + SAME_STABLE_PLACE;
    table_cursor cursor = table_open(rows);
    for (const cell *row; ok && (row = table_next(&cursor));) {
        for (size_t i = 0, key = 0; i < rows->column_count; i++)
            if (rows->columns[i].merge == MERGE_KEY)
                m->key[key++] = row[i];
        record r = {.order = order++,
                    .cpu = row[columns[AMOUNT_SELF]].number,
                    .value = row[columns[AMOUNT_TOTAL]].number};
        ok = make_row_record(m, place, true, &r) && spool_add(into, 0, &r);
    }
    table_close(&cursor);
    return ok;
}

/* Takes the run's next row, with any others of the same key added to it. */
static bool take_own_row(run_walk *w, record *sum, buffer *room)
{
    if (!hold(sum, room, w->own))
        return false;
    while ((w->own = spool_cursor_next(&w->own_rows)) && compare_rows(w->own, sum) == 0) {
        sum->cpu = sum_known(sum->cpu, w->own->cpu);
        sum->value = sum_known(sum->value, w->own->value);
    }
    return true;
}

static bool add_amounts(run_walk *w, const record *own, uint64_t row_number)
{
    return spool_add(&w->matcher->records, w->side == SIDE_BASE ? LANE_BASE_AMOUNTS : LANE_AMOUNTS,
                     &(record){.time = (int64_t)row_number,
                               .cpu = own->cpu,
                               .value = own->value,
                               .label = w->side,
                               .thread = (uint32_t)w->run});
}

/* The lane is being read, but its cursor is past this row already and so will not meet it. */
static bool add_distinct_row(run_walk *w, const record *own)
{
    record row = *own;
    row.order = w->matcher->distinct_rows++;
    row.label = w->side;
    return spool_add(&w->matcher->records, LANE_DISTINCT_ROWS + w->side, &row) &&
           add_amounts(w, own, row.order);
}

/* The rows at one stable place that their keys did not match. */
typedef struct {
    uint64_t own_count, known_count;
    record first_own;
    uint64_t last_known; /* its number */
} leftovers;

/* Moves on to the first known row that is not before `own`; or with NULL, past all at the place. */
static void pass_known_rows(run_walk *w, const record *place, const record *own, leftovers *left)
{
    for (; w->known; w->known = spool_cursor_next(&w->known_rows)) {
        const bool is_here = are_alike(w->known, place);
        if (compare_rows(w->known, own ? own : place) >= 0 && (own || !is_here))
            return;
        if (is_here) {
            left->known_count++;
            left->last_known = w->known->order;
        }
    }
}

/* The runs of one side have the same code, but perhaps each its own port or folder. So if one row
 * of the run and one known row are left at a place, they are the same. */
static bool match_one_place(run_walk *w)
{
    buffer *room = w->matcher->held;
    leftovers left = {0};
    record own;
    do {
        if (!take_own_row(w, &own, &room[left.own_count > 0]))
            return false;
        pass_known_rows(w, &own, &own, &left);
        if (compare_rows(w->known, &own) == 0) {
            add_amounts(w, &own, w->known->order);
            w->known = spool_cursor_next(&w->known_rows);
        } else if (left.own_count++ == 0) {
            left.first_own = own;
        } else {
            add_distinct_row(w, &own);
        }
    } while (w->own && are_alike(w->own, &own));
    pass_known_rows(w, &own, NULL, &left);
    if (left.own_count == 1 && left.known_count == 1)
        return add_amounts(w, &left.first_own, left.last_known);
    return left.own_count == 0 || add_distinct_row(w, &left.first_own);
}

bool matcher_add_run(row_matcher *m, side to, size_t run, table *rows,
                     const int columns[AMOUNT_KINDS])
{
    job *j = pool_job(m->pool);
    pool *p = pool_create(j, "rows");
    if (!p)
        return false;
    spool sorted;
    spool_init(&sorted, p, j->resources->tuning.spool_bytes / 4);
    run_walk w = {m, to, run, .own_rows.pool = p, .known_rows.pool = p};
    if (sort_run(m, rows, columns, &sorted) && spool_cursor_open(&w.own_rows, &sorted, 0) &&
        spool_cursor_open(&w.known_rows, &m->records, LANE_DISTINCT_ROWS + to)) {
        w.own = spool_cursor_next(&w.own_rows);
        w.known = spool_cursor_next(&w.known_rows);
    }
    while (w.own && !job_failed(j))
        match_one_place(&w);
    pool_destroy(p);
    return !job_failed(j);
}

/* Pairing the sides */

static bool add_heading(row_matcher *m, const record *row)
{
    const str cells = key_cells_of(row);
    return spool_add(&m->records, LANE_AMOUNTS,
                     &(record){.time = (int64_t)row->order,
                               .dur = HEADING,
                               .blob = cells.ptr,
                               .blob_len = (uint32_t)cells.len});
}

/* A pair goes by the number and the key of its new row. */
static bool add_pair(row_matcher *m, const record *base, const record *later)
{
    const record partner = {
        .time = (int64_t)base->order, .dur = HEADING, .value = (int64_t)later->order};
    return spool_add(&m->records, LANE_BASE_AMOUNTS, &partner) && add_heading(m, later);
}

/* Offers the row to that stage, or the first later one that suits it. After the last, it stays
 * alone. */
static bool add_unpaired(row_matcher *m, const record *row, stage next)
{
    if (next == STAGES)
        return add_heading(m, row);
    record r = {.order = row->order, .label = row->label};
    table_decode_row(m->keys, key_cells_of(row).ptr, m->key);
    if (next == 0 && m->names_hold_paths)
        next = PATH_STAGES -
               (stage)min_size(most_path_parts(role_text(m->keys, m->key, ROLE_NAME)), PATH_STAGES);
    else if (next == 0)
        next = PATH_STAGES;
    return make_row_record(m, next, false, &r) && spool_add(&m->records, LANE_UNPAIRED + next, &r);
}

static bool pair_by_key(row_matcher *m)
{
    spool_cursor new_rows = {.pool = pool_create(pool_job(m->pool), "merge buffers")};
    bool ok = spool_cursor_open(&m->cursor, &m->records, LANE_DISTINCT_ROWS + SIDE_BASE) &&
              spool_cursor_open(&new_rows, &m->records, LANE_DISTINCT_ROWS + SIDE_NEW);
    const record *base = spool_cursor_next(&m->cursor), *later = spool_cursor_next(&new_rows);
    while (ok && (base || later)) {
        const int order = compare_rows(base, later);
        ok = order == 0 ? add_pair(m, base, later) : add_unpaired(m, order < 0 ? base : later, 0);
        if (order <= 0)
            base = spool_cursor_next(&m->cursor);
        if (order >= 0)
            later = spool_cursor_next(&new_rows);
    }
    pool_destroy(new_rows.pool);
    return ok;
}

/* Takes all the rows that are alike with the next one. They are a pair if each side has one. */
static bool pair_next_alike(row_matcher *m, stage by)
{
    record first[SIDES];
    uint64_t counts[SIDES] = {0};
    const record *const leader = &first[m->next->label];
    do {
        const side own = m->next->label;
        if (counts[own]++ == 0 ? !hold(&first[own], &m->held[own], m->next)
                               : !add_unpaired(m, m->next, by + 1))
            return false;
    } while ((m->next = spool_cursor_next(&m->cursor)) && are_alike(m->next, leader));
    if (counts[SIDE_BASE] == 1 && counts[SIDE_NEW] == 1)
        return add_pair(m, &first[SIDE_BASE], &first[SIDE_NEW]);
    return (counts[SIDE_BASE] == 0 || add_unpaired(m, &first[SIDE_BASE], by + 1)) &&
           (counts[SIDE_NEW] == 0 || add_unpaired(m, &first[SIDE_NEW], by + 1));
}

static bool open_lane_of(row_matcher *m, uint32_t lane)
{
    const bool ok = spool_cursor_open(&m->cursor, &m->records, lane);
    m->next = spool_cursor_next(&m->cursor);
    return ok;
}

static bool move_base_amounts_to_partners(row_matcher *m)
{
    record heading = {.time = -1};
    bool ok = open_lane_of(m, LANE_BASE_AMOUNTS);
    for (; ok && m->next; m->next = spool_cursor_next(&m->cursor)) {
        record r = *m->next;
        if (r.dur == HEADING) {
            heading = r;
            continue;
        }
        if (r.time == heading.time)
            r.time = heading.value;
        ok = spool_add(&m->records, LANE_AMOUNTS, &r);
    }
    return ok;
}

bool matcher_pair_sides(row_matcher *m)
{
    bool ok = pair_by_key(m);
    for (stage by = 0; ok && by < STAGES; by++)
        for (ok = open_lane_of(m, LANE_UNPAIRED + by); ok && m->next;)
            ok = pair_next_alike(m, by);
    return ok && move_base_amounts_to_partners(m) && !job_failed(pool_job(m->pool));
}

/* Reading the result */

bool matcher_rewind(row_matcher *m)
{
    return open_lane_of(m, LANE_AMOUNTS);
}

const cell *matcher_next_row(row_matcher *m)
{
    record heading;
    if (!m->next || !hold(&heading, &m->held[0], m->next))
        return NULL;
    table_decode_row(m->keys, heading.blob, m->key);
    m->next = spool_cursor_next(&m->cursor);
    return m->key;
}

bool matcher_next_amounts(row_matcher *m, run_amounts *out)
{
    const record *r = m->next;
    if (!r || r->dur == HEADING)
        return false;
    *out = (run_amounts){r->label, r->thread, {r->cpu, r->value}};
    m->next = spool_cursor_next(&m->cursor);
    return true;
}
