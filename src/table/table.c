#include "table/table.h"

#include "names/credentials.h"

#define NULL_LENGTH UINT32_MAX

cell cell_real(double value)
{
    cell c = NULL_CELL;
    value += 0.0; /* the bits of negative zero are UNKNOWN */
    memcpy(&c.number, &value, sizeof value);
    return c;
}

double real_of(cell c)
{
    double value;
    memcpy(&value, &c.number, sizeof value);
    return value;
}

/* A number that ranks as the cell does. The bits of a negative real rank backward. */
static int64_t ordinal_of(const column *c, cell value)
{
    const bool backward = c->type == COLUMN_REAL && value.number < 0 && !cell_is_null(value);
    return backward ? -(value.number & INT64_MAX) : value.number;
}

cell larger_cell(const column *c, cell a, cell b)
{
    return ordinal_of(c, b) > ordinal_of(c, a) ? b : a;
}

int table_column(const table *t, const char *name)
{
    for (size_t i = 0; name && i < t->column_count; i++)
        if (strcmp(t->columns[i].name, name) == 0)
            return (int)i;
    return -1;
}

table *table_create(job *j, const column *columns, size_t count, const row_choice *choice)
{
    pool *p = pool_create(j, "rows");
    table *t = POOL_NEW(p, table);
    column *copies = POOL_ARRAY(p, column, count);
    if (!t || !copies)
        return NULL;
    *t = (table){.pool = p, .columns = copies, .column_count = count, .encoded.pool = p};
    for (size_t i = 0; i < count; i++) {
        copies[i] = columns[i];
        t->keys_break_ties |= columns[i].merge == MERGE_KEY;
        if (!(copies[i].name = pool_copy(p, str_of(columns[i].name))))
            return NULL;
    }
    if (choice)
        t->choice = *choice;
    t->sort_column = table_column(t, t->choice.sort);
    t->weight_column = table_column(t, t->choice.weight);
    t->keys_break_ties &= t->sort_column >= 0;
    t->tie_column = t->keys_break_ties && !column_holds_text(&copies[t->sort_column])
                        ? role_column(t, ROLE_TOTAL)
                        : -1;
    t->choice.keep_heaviest &= t->weight_column >= 0;
    spool_init(&t->rows, p, j->resources->tuning.table_bytes);
    return t;
}

void table_destroy(table *t)
{
    if (t)
        pool_destroy(t->pool);
}

table *table_give(table *t, pool *owner)
{
    return t && pool_adopt(owner, t->pool) ? t : NULL;
}

void table_drop_text_only_columns(table *t)
{
    while (t && t->column_count && column_is_only_for_text(&t->columns[t->column_count - 1]))
        t->column_count--;
}

/* Choosing rows */

int64_t row_own_length(const table *t, const cell *row)
{
    const int64_t dur = role_number(t, row, ROLE_DURATION);
    return dur == UNKNOWN ? dur : dur - max64(role_number(t, row, ROLE_RECORDER), 0);
}

static cell ranked_cell(const table *t, const cell *row, int index)
{
    return t->choice.discounts_recorder && t->columns[index].role == ROLE_DURATION
               ? cell_number(row_own_length(t, row))
               : row[index];
}

static int64_t weight_of(const table *t, const cell *row)
{
    const int64_t weight =
        t->weight_column < 0 ? UNKNOWN : ranked_cell(t, row, t->weight_column).number;
    return weight == UNKNOWN ? -1 : weight < 0 ? -weight : weight;
}

/* Rows are sorted by this, lowest first. */
static int64_t sort_rank(const table *t, const cell *row)
{
    if (t->sort_column < 0 || column_holds_text(&t->columns[t->sort_column]))
        return 0;
    const int64_t value =
        ordinal_of(&t->columns[t->sort_column], ranked_cell(t, row, t->sort_column));
    if (value == UNKNOWN)
        return INT64_MAX;
    return t->columns[t->sort_column].type == COLUMN_MOMENT || (value < 0 && t->choice.by_magnitude)
               ? value
               : -value;
}

static bool is_naming_column(const column *c)
{
    return c->type == COLUMN_STACK || c->role == ROLE_NAME || c->role == ROLE_FUNCTION ||
           c->role == ROLE_TRIGGER;
}

static bool cell_matches(table *t, const column *c, str text)
{
    do {
        const str name = c->type == COLUMN_STACK ? str_split(&text, STACK_SEPARATOR) : text;
        if (buffer_set(&t->encoded, name) &&
            pattern_matches(t->choice.name, buffer_str(&t->encoded)))
            return true;
    } while (c->type == COLUMN_STACK && text.len);
    return false;
}

/* A counter goes by its key too, and by the "name.key" that a metric knows it by. */
static bool counter_matches(table *t, const cell *row)
{
    const int key = role_column(t, ROLE_KEY);
    return key >= 0 &&
           (cell_matches(t, &t->columns[key], text_of(row[key])) ||
            (buffer_set(&t->encoded, role_text(t, row, ROLE_NAME)) &&
             buffer_add_char(&t->encoded, '.') && buffer_add_str(&t->encoded, row[key].text) &&
             pattern_matches(t->choice.name, buffer_str(&t->encoded))));
}

/* Rows that have no name of any sort go by their URL, or else by their path. */
static bool name_matches(table *t, const cell *row)
{
    bool has_name = false;
    for (size_t i = 0; i < t->column_count; i++) {
        if (!is_naming_column(&t->columns[i]))
            continue;
        has_name = true;
        if (row[i].text.ptr && cell_matches(t, &t->columns[i], row[i].text))
            return true;
    }
    if (counter_matches(t, row))
        return true;
    const int other = role_column(t, role_column(t, ROLE_URL) >= 0 ? ROLE_URL : ROLE_PATH);
    return !has_name && other >= 0 && row[other].text.ptr &&
           cell_matches(t, &t->columns[other], row[other].text);
}

static void heap_replace_top(int64_t *heap, size_t count, int64_t rank)
{
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= rank)
            break;
        heap[at] = heap[child];
    }
    heap[at] = rank;
}

/* Tracks the best ranks so far, so that rows which can no longer be among them are never stored. */
static bool makes_the_limit(table *t, int64_t rank)
{
    int64_t *heap = t->best_ranks.items;
    if (t->best_ranks.count < t->choice.limit) {
        if (!VEC_PUSH(t->pool, t->best_ranks, rank))
            return false;
        heap = t->best_ranks.items;
        size_t at = t->best_ranks.count - 1;
        for (; at > 0 && heap[(at - 1) / 2] < rank; at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
        heap[at] = rank;
        return true;
    }
    if (rank < heap[0]) {
        heap_replace_top(heap, t->best_ranks.count, rank);
        return true;
    }
    const bool text_decides =
        t->keys_break_ties ||
        (t->sort_column >= 0 && column_holds_text(&t->columns[t->sort_column]));
    return rank == heap[0] && text_decides && !t->choice.keep_heaviest;
}

bool table_wants(const table *t, int64_t weight)
{
    const bool full =
        t->choice.keep_heaviest && t->choice.limit && t->best_ranks.count == t->choice.limit;
    return !full || -weight < t->best_ranks.items[0];
}

/* Storing rows */

static bool add_cell_text(buffer *out, const column *c, str text)
{
    return c->type == COLUMN_URL ? add_without_credentials(out, text) : buffer_add_str(out, text);
}

bool table_add_key(const table *t, const cell *row, buffer *out)
{
    bool ok = true;
    for (size_t i = 0; ok && i < t->column_count; i++) {
        if (t->columns[i].merge != MERGE_KEY)
            continue;
        const uint64_t big_endian = __builtin_bswap64((uint64_t)row[i].number ^ UINT64_C(1) << 63);
        ok = column_holds_text(&t->columns[i])
                 ? add_cell_text(out, &t->columns[i], row[i].text) && buffer_add_char(out, '\0')
                 : buffer_add(out, &big_endian, sizeof big_endian);
    }
    return ok;
}

static bool encode_cell(buffer *out, const column *c, cell value)
{
    if (!column_holds_text(c))
        return buffer_add(out, &value.number, sizeof value.number);
    uint32_t len = NULL_LENGTH;
    const size_t start = out->len + sizeof len;
    if (!buffer_add(out, &len, sizeof len) || !add_cell_text(out, c, value.text))
        return false;
    len = value.text.ptr ? (uint32_t)(out->len - start) : NULL_LENGTH;
    memcpy(out->bytes + start - sizeof len, &len, sizeof len);
    return buffer_add_char(out, '\0');
}

bool table_encode_row(const table *t, const cell *row, buffer *out)
{
    bool ok = true;
    for (size_t i = 0; ok && i < t->column_count; i++)
        ok = encode_cell(out, &t->columns[i], row[i]);
    return ok;
}

bool table_admits(table *t, const cell *row)
{
    return (t->choice.min <= 0 || t->weight_column < 0 || weight_of(t, row) >= t->choice.min) &&
           (!t->choice.name || name_matches(t, row));
}

bool table_divert(table *t, row_sink *sink)
{
    for (size_t i = 0; i < t->column_count && !t->cleaned_row; i++)
        if (t->columns[i].type == COLUMN_URL &&
            !(t->cleaned_row = POOL_ARRAY(t->pool, cell, t->column_count)))
            return false;
    t->sink = sink;
    if (sink->begin)
        sink->begin(sink);
    return true;
}

/* Encoding takes the credentials out of URLs. A row that was made after a failure may be wrong. */
static bool pass_to_sink(table *t, const cell *row)
{
    t->encoded.len = 0;
    if (t->cleaned_row && table_encode_row(t, row, &t->encoded))
        table_decode_row(t, t->encoded.bytes, t->cleaned_row);
    return !job_failed(pool_job(t->pool)) &&
           t->sink->add(t->sink, t->cleaned_row ? t->cleaned_row : row);
}

bool table_add(table *t, const cell *row)
{
    if (!table_admits(t, row))
        return true;
    if (t->sink)
        return pass_to_sink(t, row);
    const int64_t weight = weight_of(t, row);
    record r = {.time = sort_rank(t, row), .order = t->offered++, .value = weight};
    if (t->choice.limit && !makes_the_limit(t, t->choice.keep_heaviest ? -weight : r.time))
        return true;

    buffer *out = &t->encoded;
    out->len = 0;
    bool ok = true;
    if (t->sort_column >= 0 && column_holds_text(&t->columns[t->sort_column]))
        ok = add_cell_text(out, &t->columns[t->sort_column], row[t->sort_column].text) &&
             buffer_add_char(out, '\0');
    ok = ok && (!t->keys_break_ties || table_add_key(t, row, out));
    r.key_len = (uint32_t)out->len;
    ok = ok && table_encode_row(t, row, out);
    r.dur = t->tie_column < 0 ? 0 : row[t->tie_column].number;
    r.blob = out->bytes;
    r.blob_len = (uint32_t)out->len;
    return ok && spool_add(&t->rows, 0, &r);
}

/* Reading rows */

table_cursor table_open(table *t)
{
    pool *p = pool_create(pool_job(t->pool), "rows");
    table_cursor c = {t, {.pool = p}, POOL_ARRAY(p, cell, t->column_count), table_row_count(t), 0};
    if (!c.row || !spool_cursor_open(&c.records, &t->rows, 0))
        c.rows_left = 0;
    for (size_t i = 0; i < t->best_ranks.count; i++)
        c.ties_left += t->best_ranks.items[i] == t->best_ranks.items[0];
    return c;
}

table_cursor table_open_first(table *t, uint64_t most)
{
    table_cursor c = table_open(t);
    if (most && most < c.rows_left)
        c.rows_left = most;
    return c;
}

void table_close(table_cursor *c)
{
    pool_destroy(c->records.pool);
    *c = (table_cursor){0};
}

static bool is_among_heaviest(table_cursor *c, const record *r)
{
    const int64_t lightest = -c->table->best_ranks.items[0];
    if (r->value != lightest)
        return r->value > lightest;
    if (c->ties_left == 0)
        return false;
    c->ties_left--;
    return true;
}

void table_decode_row(const table *t, const char *from, cell *row)
{
    for (size_t i = 0; i < t->column_count; i++) {
        row[i] = NULL_CELL;
        if (!column_holds_text(&t->columns[i])) {
            row[i].number = (int64_t)load64(from);
            from += sizeof(int64_t);
            continue;
        }
        uint32_t len;
        memcpy(&len, from, sizeof len);
        if (len != NULL_LENGTH)
            row[i].text = (str){from + sizeof len, len};
        from += sizeof len + row[i].text.len + 1;
    }
}

const cell *table_next(table_cursor *c)
{
    for (const record *r; c->rows_left && (r = spool_cursor_next(&c->records));) {
        if (c->table->choice.keep_heaviest && c->table->best_ranks.count &&
            !is_among_heaviest(c, r))
            continue;
        table_decode_row(c->table, r->blob + r->key_len, c->row);
        c->rows_left--;
        return c->row;
    }
    table_close(c);
    return NULL;
}

void table_pour(table *t, row_sink *sink)
{
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c)) && sink->add(sink, row);)
        ;
    table_close(&c);
}

int role_column(const table *t, column_role role)
{
    for (size_t i = 0; role != NO_COLUMN_ROLE && i < t->column_count; i++)
        if (t->columns[i].role == role)
            return (int)i;
    return -1;
}

cell role_cell(const table *t, const cell *row, column_role role)
{
    const int index = role_column(t, role);
    return index >= 0 && row ? row[index] : NULL_CELL;
}

call_frame table_frame(const table *t, const cell *row)
{
    return (call_frame){role_text(t, row, ROLE_NAME), role_text(t, row, ROLE_URL),
                        (uint32_t)max64(0, role_number(t, row, ROLE_LINE)),
                        (uint32_t)max64(0, role_number(t, row, ROLE_COLUMN))};
}

cell *table_copy_row(pool *p, const table *t, const cell *row)
{
    size_t size = t->column_count * sizeof(cell);
    for (size_t i = 0; row && i < t->column_count; i++)
        size += row[i].text.ptr ? row[i].text.len + 1 : 0;
    cell *copy = pool_alloc(p, size);
    char *text = copy ? (char *)(copy + t->column_count) : NULL;
    for (size_t i = 0; copy && i < t->column_count; i++) {
        copy[i] = row ? row[i] : NULL_CELL;
        if (copy[i].text.ptr) {
            copy[i].text.ptr = memcpy(text, copy[i].text.ptr, copy[i].text.len);
            text += copy[i].text.len + 1;
        }
    }
    return copy;
}

const cell *table_first_row(table *t)
{
    table_cursor c = table_open(t);
    const cell *copy = table_copy_row(t->pool, t, table_next(&c));
    table_close(&c);
    return copy;
}
