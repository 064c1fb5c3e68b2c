#include "command/sql/scanned_table.h"

#include "base/sort.h"

/* The rows of further groups share one lane with their keys, and SQLite then sorts after all. */
enum { MOST_GROUPS = 4096, MOST_BYTES_OF_KEYS = 256 * KIB };
enum { UNGROUPED_LANE, FIRST_GROUP_LANE };

/* Some of the used columns, in the order in which they are encoded. */
typedef struct {
    table model;
    column columns[MOST_SQL_COLUMNS];
    size_t places[MOST_SQL_COLUMNS]; /* in the SQL table */
} column_set;

typedef struct {
    int64_t first, end;
} row_stretch;

typedef struct scanned_table {
    sqlite3_vtab base;
    pool *pool;
    sql_table *table;
    args_paths paths;
    column_set keys, others;
    dict groups; /* their keys, encoded */
    bool has_ungrouped;
    spool rows; /* time: the row's number */
    VEC(row_stretch) taken_back;
} scanned_table;

/* Filling */

typedef struct {
    row_sink sink;
    job *job;
    scanned_table *to;
    buffer encoded;
} filling;

static bool encode(filling *f, const column_set *set, const cell *row)
{
    cell cells[MOST_SQL_COLUMNS];
    for (size_t i = 0; i < set->model.column_count; i++) {
        const size_t place = set->places[i];
        cells[i] = place ? row[f->to->table->places[place]] : cell_text(str_of(f->job->path));
        if (set->columns[i].role == ROLE_ARGS && cells[i].text.len &&
            !args_may_be_read(&f->to->paths, cells[i].text))
            cells[i] = NULL_CELL;
    }
    return table_encode_row(&set->model, cells, &f->encoded);
}

static uint32_t lane_for(scanned_table *t, str key)
{
    const bool has_room =
        dict_count(&t->groups) < MOST_GROUPS && t->groups.bytes + key.len < MOST_BYTES_OF_KEYS;
    const uint32_t group = key.len == 0 ? NO_ID
                                        : (has_room ? dict_add_str(&t->groups, key)
                                                    : dict_find(&t->groups, (dict_key){.a = key}));
    t->has_ungrouped |= group == NO_ID;
    return group == NO_ID ? UNGROUPED_LANE : FIRST_GROUP_LANE + group;
}

static bool add_row(row_sink *rows, const cell *row)
{
    filling *f = (filling *)rows;
    scanned_table *t = f->to;
    f->encoded.len = 0;
    if (!encode(f, &t->keys, row))
        return false;
    const uint32_t lane = lane_for(t, buffer_str(&f->encoded));
    f->encoded.len = lane == UNGROUPED_LANE ? f->encoded.len : 0;
    const uint32_t key_bytes = (uint32_t)f->encoded.len;
    if (!encode(f, &t->others, row))
        return false;
    const record r = {.time = t->table->row_count++,
                      .label = key_bytes,
                      .blob = f->encoded.bytes,
                      .blob_len = (uint32_t)f->encoded.len};
    return spool_add(&t->rows, lane, &r) || job_fail_like(f->job, pool_job(t->pool));
}

row_sink *scanned_table_sink(pool *p, sql_table *t)
{
    filling *f = POOL_NEW(p, filling);
    if (!f)
        return NULL;
    *f = (filling){
        {add_row, .unread_columns = sql_unread_columns(t)}, pool_job(p), t->scanned, {.pool = p}};
    return &f->sink;
}

bool scanned_table_take_back(sql_table *t, int64_t kept)
{
    return VEC_PUSH(t->scanned->pool, t->scanned->taken_back, ((row_stretch){kept, t->row_count}));
}

/* Reading */

typedef struct {
    sqlite3_vtab_cursor base;
    pool *pool;
    const uint32_t *order; /* of the groups */
    size_t next_group;
    size_t next_taken_back;
    spool_cursor records;
    const record *current;
    cell row[MOST_SQL_COLUMNS];
} scan;

static void decode(const column_set *set, const char *from, cell *row)
{
    cell cells[MOST_SQL_COLUMNS];
    table_decode_row(&set->model, from, cells);
    for (size_t i = 0; i < set->model.column_count; i++)
        row[set->places[i]] = cells[i];
}

/* As SQLite sorts texts: null first, and then by their bytes. */
static int compare_groups(uint32_t a, uint32_t b, const void *context)
{
    const scanned_table *t = context;
    cell first[MOST_SQL_COLUMNS], second[MOST_SQL_COLUMNS];
    table_decode_row(&t->keys.model, dict_str(&t->groups, a).ptr, first);
    table_decode_row(&t->keys.model, dict_str(&t->groups, b).ptr, second);
    int order = 0;
    for (size_t i = 0; order == 0 && i < t->keys.model.column_count; i++)
        order = first[i].text.ptr && second[i].text.ptr
                    ? str_compare(first[i].text, second[i].text)
                    : !!first[i].text.ptr - !!second[i].text.ptr;
    return order;
}

static int status_of(const scanned_table *t)
{
    return job_failed(pool_job(t->pool)) ? SQLITE_ABORT : SQLITE_OK;
}

static bool was_taken_back(const scanned_table *t, scan *s)
{
    for (; s->next_taken_back < t->taken_back.count; s->next_taken_back++)
        if (s->current->time < t->taken_back.items[s->next_taken_back].end)
            return s->current->time >= t->taken_back.items[s->next_taken_back].first;
    return false;
}

static int advance(sqlite3_vtab_cursor *cursor)
{
    scan *s = (scan *)cursor;
    scanned_table *t = (scanned_table *)cursor->pVtab;
    while (!(s->current = spool_cursor_next(&s->records)) || was_taken_back(t, s)) {
        if (s->current)
            continue;
        if (s->next_group == dict_count(&t->groups) || job_failed(pool_job(t->pool)))
            return status_of(t);
        const uint32_t group = s->order[s->next_group++];
        decode(&t->keys, dict_str(&t->groups, group).ptr, s->row);
        s->next_taken_back = 0;
        spool_cursor_open(&s->records, &t->rows, FIRST_GROUP_LANE + group);
    }
    if (s->current->label)
        decode(&t->keys, s->current->blob, s->row);
    decode(&t->others, s->current->blob + s->current->label, s->row);
    return SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *cursor, int plan, const char *plan_text, int count,
                 sqlite3_value **values)
{
    (void)plan, (void)plan_text, (void)count, (void)values;
    scan *s = (scan *)cursor;
    s->next_group = s->next_taken_back = 0;
    spool_cursor_open(&s->records, &((scanned_table *)cursor->pVtab)->rows, UNGROUPED_LANE);
    return advance(cursor);
}

static int has_ended(sqlite3_vtab_cursor *cursor)
{
    return ((scan *)cursor)->current == NULL;
}

static int give_column(sqlite3_vtab_cursor *cursor, sqlite3_context *call, int index)
{
    const scan *s = (scan *)cursor;
    const sql_table *t = ((scanned_table *)cursor->pVtab)->table;
    const column *c = sql_column(t, (size_t)index);
    const cell value = s->row[index];
    if (!sql_table_uses(t, (size_t)index) || cell_is_null(value))
        return SQLITE_OK;
    if (column_holds_text(c))
        sqlite3_result_text(call, value.text.ptr, (int)value.text.len, SQLITE_TRANSIENT);
    else if (sql_column_is_real(c))
        sqlite3_result_double(call, number_for_programs(c, value));
    else
        sqlite3_result_int64(call, value.number);
    return SQLITE_OK;
}

static int give_row_id(sqlite3_vtab_cursor *cursor, sqlite3_int64 *id)
{
    const scan *s = (scan *)cursor;
    const scanned_table *t = (scanned_table *)cursor->pVtab;
    *id = s->current->time + 1;
    for (size_t i = 0; i < s->next_taken_back; i++)
        *id -= t->taken_back.items[i].end - t->taken_back.items[i].first;
    return SQLITE_OK;
}

static int open_scan(sqlite3_vtab *asked, sqlite3_vtab_cursor **out)
{
    scanned_table *t = (scanned_table *)asked;
    pool *p = pool_create(pool_job(t->pool), "rows for SQLite");
    scan *s = POOL_NEW(p, scan);
    if (s && dict_count(&t->groups))
        s->order = sorted_ids(p, dict_count(&t->groups), compare_groups, t);
    if (!s || job_failed(pool_job(t->pool))) {
        pool_destroy(p);
        return SQLITE_ABORT;
    }
    s->pool = s->records.pool = p;
    *out = &s->base;
    return SQLITE_OK;
}

static int close_scan(sqlite3_vtab_cursor *cursor)
{
    pool_destroy(((scan *)cursor)->pool);
    return SQLITE_OK;
}

static int plan_scan(sqlite3_vtab *asked, sqlite3_index_info *plan)
{
    const scanned_table *t = (scanned_table *)asked;
    bool is_in_order = !t->has_ungrouped && (size_t)plan->nOrderBy == t->keys.model.column_count;
    for (int i = 0; is_in_order && i < plan->nOrderBy; i++)
        is_in_order =
            (size_t)plan->aOrderBy[i].iColumn == t->keys.places[i] && !plan->aOrderBy[i].desc;
    plan->orderByConsumed = is_in_order;
    return SQLITE_OK;
}

static int connect_table(sqlite3 *connection, void *state, int count, const char *const *words,
                         sqlite3_vtab **out, char **error)
{
    (void)count, (void)words, (void)error;
    scanned_table *t = state;
    *out = &t->base;
    return sql_table_declare(t->table, connection, t->pool);
}

/* With one function for both, the module's name would be a table too. */
static int create_table(sqlite3 *connection, void *state, int count, const char *const *words,
                        sqlite3_vtab **out, char **error)
{
    return connect_table(connection, state, count, words, out, error);
}

static int disconnect(sqlite3_vtab *made)
{
    (void)made;
    return SQLITE_OK;
}

static void add_to_set(column_set *set, const sql_table *t, size_t place)
{
    column *added = &set->columns[set->model.column_count];
    *added = *sql_column(t, place);
    added->role = strcmp(added->name, "args") == 0 ? ROLE_ARGS : added->role;
    set->places[set->model.column_count++] = place;
}

bool scanned_table_create(const sql_schema *s, sql_table *t)
{
    static const sqlite3_module module = {.xCreate = create_table,
                                          .xConnect = connect_table,
                                          .xBestIndex = plan_scan,
                                          .xDisconnect = disconnect,
                                          .xDestroy = disconnect,
                                          .xOpen = open_scan,
                                          .xClose = close_scan,
                                          .xFilter = start,
                                          .xNext = advance,
                                          .xEof = has_ended,
                                          .xColumn = give_column,
                                          .xRowid = give_row_id};
    database *db = s->database;
    scanned_table *made = t->scanned = POOL_NEW(db->pool, scanned_table);
    if (!made)
        return false;
    made->pool = made->groups.pool = db->pool;
    made->table = t;
    made->paths = s->paths;
    made->keys.model.columns = made->keys.columns;
    made->others.model.columns = made->others.columns;
    spool_init(&made->rows, db->pool, db->job->resources->tuning.table_bytes);
    uint64_t others = t->used_columns;
    for (size_t i = 0; i < s->group_by_count; i++) {
        add_to_set(&made->keys, t, s->group_by[i]);
        others &= ~(UINT64_C(1) << s->group_by[i]);
    }
    for (size_t i = 0; i < t->column_count; i++)
        if (others >> i & 1)
            add_to_set(&made->others, t, i);
    return database_check(db, sqlite3_create_module(db->connection, "scanned", &module, made)) &&
           database_execute(db, "CREATE VIRTUAL TABLE %s USING scanned", t->name);
}
