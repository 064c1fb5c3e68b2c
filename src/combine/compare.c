#include "combine/compare.h"

#include <math.h>

#include "analysis/registry.h"
#include "base/statistics.h"
#include "combine/sum.h"

enum { LANE_OF_PAIRS = SIDES, MOST_COLUMNS = 24 };

static int first_column_of(const table *t, const char *const names[4])
{
    int found = -1;
    for (int i = 0; i < 4 && found < 0; i++)
        found = table_column(t, names[i]);
    return found;
}

bool comparison_init(comparison *c, job *j, const analysis *a, const analysis_options *options)
{
    *c = (comparison){.pool = pool_create(j, "distinct names"),
                      .analysis = a,
                      .rules = {analysis_table(j, a, options, NULL),
                                a == &top_files || a == &top_packages || a == &top_args}};
    if (!c->pool || !c->rules.like)
        return false;
    /* Spans, threads and sizes have no self time; what they are ranked by stands in for it. */
    c->self_column =
        first_column_of(c->rules.like, (const char *[]){"self_us", "total_us", "busy_us", "bytes"});
    c->total_column =
        first_column_of(c->rules.like, (const char *[]){"total_us", "self_us", "busy_us", "count"});
    spool_init(&c->values, c->pool, j->resources->tuning.table_bytes);
    return true;
}

/* An analysis may leave it to a combiner to add up rows with one key. */
static table *with_unique_keys(job *j, table *rows)
{
    combiner unique;
    const bool ok = combiner_init(&unique, COMBINE_SUM,
                                  table_create(j, rows->columns, rows->column_count, NULL)) &&
                    combiner_add(&unique, rows) && combiner_finish(&unique, false);
    return ok ? unique.out : NULL;
}

static bool add_run(comparison *c, side to, matchable *run, size_t count)
{
    job *j = pool_job(c->pool);
    for (size_t i = 0; i < c->rows[to].count; i++)
        c->rows[to].items[i].partner = NO_ID;
    /* The runs of one side have the same code, but perhaps each its own port or folder. */
    if (!match_rows(j, &c->rules, SAME_KEY, run, count, c->rows[to].items, c->rows[to].count) ||
        !match_rows(j, &c->rules, SAME_STABLE_PLACE, run, count, c->rows[to].items,
                    c->rows[to].count))
        return false;
    for (matchable *own = run; own < run + count; own++) {
        if (own->partner == NO_ID) {
            own->partner = (uint32_t)c->rows[to].count;
            if (!VEC_PUSH(c->pool, c->rows[to],
                          (matchable){table_copy_row(c->pool, c->rules.like, own->row), NO_ID}))
                return false;
        }
        spool_add(&c->values, to,
                  &(record){.time = own->partner,
                            .cpu = own->row[c->self_column].number,
                            .value = own->row[c->total_column].number,
                            .thread = (uint32_t)c->runs[to]});
    }
    return !job_failed(j);
}

bool comparison_add(comparison *c, side to, table *rows)
{
    table *unique = with_unique_keys(pool_job(c->pool), rows);
    if (!unique)
        return false;
    VEC(matchable) run = {0};
    table_cursor cursor = table_open(unique);
    for (const cell *row; (row = table_next(&cursor));)
        (void)VEC_PUSH(unique->pool, run,
                       (matchable){table_copy_row(unique->pool, unique, row), NO_ID});
    const bool ok =
        !job_failed(pool_job(c->pool)) && (run.count == 0 || add_run(c, to, run.items, run.count));
    c->runs[to]++;
    table_destroy(unique);
    return ok;
}

table *comparison_table(const comparison *c, const row_choice *choice, const char **delta)
{
    static const char *const time_names[] = {"base_self_us",   "new_self_us",  "delta_self_us",
                                             "base_total_us",  "new_total_us", "delta_total_us",
                                             "base_spread_us", "new_spread_us"};
    static const char *const size_names[] = {"base_bytes",        "new_bytes",       "delta_bytes",
                                             "base_count",        "new_count",       "delta_count",
                                             "base_spread_bytes", "new_spread_bytes"};
    const table *like = c->rules.like;
    const column_type self = like->columns[c->self_column].type,
                      total = like->columns[c->total_column].type;
    const char *const *names = self == COLUMN_TIME ? time_names : size_names;
    column columns[MOST_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < like->column_count; i++)
        if (like->columns[i].merge == MERGE_KEY)
            columns[count++] = like->columns[i];
    const size_t keys = count;
    for (size_t i = 0; i < COUNT_OF(time_names); i++)
        columns[count++] = (column){names[i], i / 3 == 1 ? total : self, MERGE_FIRST};
    columns[keys + COMPARED_DELTA_SELF].role = ROLE_DELTA;
    columns[keys + COMPARED_DELTA_TOTAL].role = ROLE_DELTA;
    columns[count++] = (column){"noise", COLUMN_BOOL, MERGE_FIRST, ROLE_NOISE};
    columns[count++] = (column){"change", COLUMN_TEXT, MERGE_FIRST, ROLE_CHANGE};
    columns[count++] = (column){"total_noise", COLUMN_BOOL, MERGE_FIRST};
    columns[count++] = (column){"p_value", COLUMN_REAL, MERGE_FIRST};
    columns[count++] = (column){"total_p_value", COLUMN_REAL, MERGE_FIRST};
    *delta = names[COMPARED_DELTA_SELF];
    return table_create(pool_job(c->pool), columns, count, choice);
}

static bool pair_sides(comparison *c)
{
    for (side s = SIDE_BASE; s < SIDES; s++)
        for (size_t i = 0; i < c->rows[s].count; i++)
            c->rows[s].items[i].partner = NO_ID;
    bool ok = true;
    for (likeness by = SAME_KEY; ok && by <= SAME_NAME_AND_STABLE_URL; by++)
        ok = match_rows(pool_job(c->pool), &c->rules, by, c->rows[SIDE_BASE].items,
                        c->rows[SIDE_BASE].count, c->rows[SIDE_NEW].items, c->rows[SIDE_NEW].count);
    return ok;
}

/* A pair goes by its new row's index; rows that are gone come after all of those. */
static bool group_values_by_pair(comparison *c, spool_cursor *cursor)
{
    for (side s = SIDE_BASE; s < SIDES && spool_cursor_open(cursor, &c->values, s); s++) {
        for (const record *r; (r = spool_cursor_next(cursor));) {
            record regrouped = *r;
            const uint32_t partner = c->rows[s].items[r->time].partner;
            if (s == SIDE_BASE)
                regrouped.time =
                    partner != NO_ID ? partner : (int64_t)c->rows[SIDE_NEW].count + r->time;
            regrouped.label = s;
            spool_add(&c->values, LANE_OF_PAIRS, &regrouped);
        }
    }
    return !job_failed(pool_job(c->pool));
}

quantity noise_test_quantity(const noise_test *test, column_type type, const double *values)
{
    if (type == COLUMN_TIME && test->sample_interval)
        return (quantity){values, (double)test->sample_interval, true};
    return (quantity){values, type == COLUMN_TIME ? US : type == COLUMN_REAL ? 0.001 : 1, false};
}

typedef enum { MEASURE_SELF, MEASURE_TOTAL, MEASURES } measure;

/* One row over all runs, those of the base first. A run that lacks the row counts as zero. */
typedef struct {
    spool_cursor cursor;
    const record *next;
    size_t pair;
    double *values[MEASURES];
    bool present[SIDES];
} pair_reader;

static size_t first_run_of(const comparison *c, side s)
{
    return s == SIDE_BASE ? 0 : c->runs[SIDE_BASE];
}

static void rewind_pairs(comparison *c, pair_reader *reader)
{
    spool_cursor_open(&reader->cursor, &c->values, LANE_OF_PAIRS);
    reader->next = spool_cursor_next(&reader->cursor);
}

static bool read_pair(const comparison *c, pair_reader *reader)
{
    const record *r = reader->next;
    if (!r)
        return false;
    reader->pair = (size_t)r->time;
    reader->present[SIDE_BASE] = reader->present[SIDE_NEW] = false;
    for (measure m = 0; m < MEASURES; m++)
        memset(reader->values[m], 0, (c->runs[SIDE_BASE] + c->runs[SIDE_NEW]) * sizeof(double));
    for (; r && (size_t)r->time == reader->pair; r = spool_cursor_next(&reader->cursor)) {
        const size_t run = first_run_of(c, (side)r->label) + r->thread;
        reader->values[MEASURE_SELF][run] = (double)max64(r->cpu, 0);
        reader->values[MEASURE_TOTAL][run] = (double)max64(r->value, 0);
        reader->present[r->label] = true;
    }
    reader->next = r;
    return true;
}

static quantity quantity_of(const comparison *c, const noise_test *test, const pair_reader *reader,
                            measure m)
{
    const int index = m == MEASURE_SELF ? c->self_column : c->total_column;
    return noise_test_quantity(test, c->rules.like->columns[index].type, reader->values[m]);
}

static int64_t rounded(double value)
{
    return llround(fmin(value, (double)TIME_LIMIT));
}

typedef struct {
    int64_t median[SIDES], spread[SIDES], delta;
    cell p_value, noise;
} change;

/* Sorts each side's values, once the test has seen them by run. */
static change judge_change(const comparison *c, noise_test *test, pair_reader *reader, measure m)
{
    change found = {.p_value = NULL_CELL, .noise = NULL_CELL};
    if (test)
        found.p_value =
            cell_real(permutation_p_value(&test->permutations, quantity_of(c, test, reader, m)));
    for (side s = SIDE_BASE; s < SIDES; s++) {
        double *own = reader->values[m] + first_run_of(c, s);
        sort_numbers(own, c->runs[s]);
        found.median[s] = rounded(median_of(own, c->runs[s]));
        found.spread[s] = c->runs[s] > 1 ? rounded(own[c->runs[s] - 1] - own[0]) : UNKNOWN;
    }
    found.delta = found.median[SIDE_NEW] - found.median[SIDE_BASE];
    if (test)
        found.noise = cell_number(found.delta == 0 || real_of(found.p_value) > FALSE_ALARM_LEVEL);
    return found;
}

static bool write_pair(comparison *c, noise_test *test, pair_reader *reader, table *out)
{
    const size_t new_count = c->rows[SIDE_NEW].count, pair = reader->pair;
    const cell *key = pair < new_count ? c->rows[SIDE_NEW].items[pair].row
                                       : c->rows[SIDE_BASE].items[pair - new_count].row;
    const change self = judge_change(c, test, reader, MEASURE_SELF),
                 total = judge_change(c, test, reader, MEASURE_TOTAL);
    const int64_t numbers[] = {self.median[SIDE_BASE],  self.median[SIDE_NEW],  self.delta,
                               total.median[SIDE_BASE], total.median[SIDE_NEW], total.delta,
                               self.spread[SIDE_BASE],  self.spread[SIDE_NEW]};
    cell row[MOST_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < c->rules.like->column_count; i++)
        if (c->rules.like->columns[i].merge == MERGE_KEY)
            row[count++] = key[i];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        row[count++] = cell_number(numbers[i]);
    row[count++] = self.noise;
    row[count++] = !reader->present[SIDE_BASE]  ? cell_text(STR("new"))
                   : !reader->present[SIDE_NEW] ? cell_text(STR("gone"))
                                                : NULL_CELL;
    row[count++] = total.noise;
    row[count++] = self.p_value;
    row[count] = total.p_value;
    c->real_rows += self.noise.number == 0 || total.noise.number == 0;
    return table_add(out, row);
}

bool comparison_finish(comparison *c, noise_test *test, table *out)
{
    pair_reader reader = {.cursor.pool = c->pool};
    for (measure m = 0; m < MEASURES; m++)
        reader.values[m] = POOL_ARRAY(c->pool, double, c->runs[SIDE_BASE] + c->runs[SIDE_NEW]);
    if (job_failed(pool_job(c->pool)) || !pair_sides(c) || !group_values_by_pair(c, &reader.cursor))
        return false;
    for (rewind_pairs(c, &reader); test && read_pair(c, &reader);)
        for (measure m = 0; m < MEASURES; m++)
            permutation_add(&test->permutations, quantity_of(c, test, &reader, m));
    for (rewind_pairs(c, &reader); read_pair(c, &reader);)
        if (!write_pair(c, test, &reader, out))
            return false;
    return !job_failed(pool_job(c->pool));
}
