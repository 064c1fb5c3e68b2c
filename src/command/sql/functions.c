#include "command/sql/functions.h"

#include <stdlib.h>

#include "statistics/quantile.h"
#include "table/table.h"

/* The job's own message is the one that is shown. */
static void stop_if_failed(sqlite3_context *call)
{
    if (job_failed(sqlite3_user_data(call)))
        sqlite3_result_error_code(call, SQLITE_ABORT);
}

/* Percentiles */

enum { FEW_VALUES = 256 };

/* The values of one group. All zero is empty. */
typedef struct {
    uint64_t count;
    double percent;
    int64_t few[FEW_VALUES];
    spool all; /* once there are more; it has a pool of its own */
} value_set;

/* Turns the bits of a double into a number that sorts as it does, and back. */
static int64_t flip_if_negative(int64_t bits)
{
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

static void spool_value(value_set *set, int64_t key)
{
    spool_add(&set->all, 0, &(record){.time = key});
}

static void add_key(value_set *set, job *j, int64_t key)
{
    if (set->count < FEW_VALUES) {
        set->few[set->count++] = key;
        return;
    }
    if (!set->all.pool) {
        pool *p = pool_create(j, "values of a percentile");
        if (!p)
            return;
        spool_init(&set->all, p, j->resources->tuning.table_bytes);
        for (size_t i = 0; i < FEW_VALUES; i++)
            spool_value(set, set->few[i]);
    }
    spool_value(set, key);
    set->count++;
}

static bool is_number(sqlite3_value *value)
{
    const int type = sqlite3_value_numeric_type(value);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static void take_value(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    job *j = sqlite3_user_data(call);
    value_set *set = sqlite3_aggregate_context(call, sizeof *set);
    const double percent = count == 1                ? 50
                           : is_number(arguments[1]) ? sqlite3_value_double(arguments[1])
                                                     : -1;
    if (!set) {
        sqlite3_result_error_nomem(call);
    } else if (percent < 0 || percent > 100 || (set->count && percent != set->percent)) {
        sqlite3_result_error(call, "percentile(x, p) needs one p from 0 to 100", -1);
    } else if (is_number(arguments[0])) {
        set->percent = percent;
        add_key(set, j, flip_if_negative(cell_real(sqlite3_value_double(arguments[0])).number));
        stop_if_failed(call);
    } else if (sqlite3_value_type(arguments[0]) != SQLITE_NULL) {
        sqlite3_result_error(call, "percentile() and median() take only numbers and NULL", -1);
    }
}

static int compare_keys(const void *a, const void *b)
{
    const int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static double value_of(int64_t key)
{
    return real_of(cell_number(flip_if_negative(key)));
}

static double pick(value_set *set, quantile q)
{
    if (set->all.pool) {
        spool_cursor sorted = {.pool = set->all.pool};
        spool_cursor_open(&sorted, &set->all, 0);
        for (const record *r; q.seen <= q.second_at && (r = spool_cursor_next(&sorted));)
            quantile_add(&q, r->time);
    } else {
        qsort(set->few, set->count, sizeof *set->few, compare_keys);
        q.first = set->few[q.first_at];
        q.second = set->few[q.second_at];
    }
    return q.first == q.second ? value_of(q.first) : value_of(q.first) / 2 + value_of(q.second) / 2;
}

static void give_quantile(sqlite3_context *call, value_set *set, quantile q)
{
    if (!job_failed(sqlite3_user_data(call)))
        sqlite3_result_double(call, pick(set, q));
    pool_destroy(set->all.pool);
    stop_if_failed(call);
}

static void give_percentile(sqlite3_context *call)
{
    value_set *set = sqlite3_aggregate_context(call, 0);
    if (set && set->count)
        give_quantile(call, set, quantile_percentile(set->count, set->percent));
}

static void give_median(sqlite3_context *call)
{
    value_set *set = sqlite3_aggregate_context(call, 0);
    if (set && set->count)
        give_quantile(call, set, quantile_median(set->count));
}

/* REGEXP */

typedef struct {
    pool *pool;
    const pattern *pattern;
} compiled_pattern;

static void free_pattern(void *compiled)
{
    pool_destroy(((compiled_pattern *)compiled)->pool);
}

/* Without a pointer for null. */
static str text_in(sqlite3_value *value)
{
    const char *text = (const char *)sqlite3_value_text(value);
    return (str){text, (size_t)sqlite3_value_bytes(value)};
}

static compiled_pattern *compile(job *j, str source)
{
    pool *p = pool_create(j, "expressions");
    compiled_pattern *compiled = POOL_NEW(p, compiled_pattern);
    if (compiled && (compiled->pattern = pattern_compile(p, source, "REGEXP"))) {
        compiled->pool = p;
        return compiled;
    }
    pool_destroy(p);
    return NULL;
}

/* SQLite keeps what was compiled for as long as the expression stays the same. */
static void match(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const str source = text_in(arguments[0]), text = text_in(arguments[1]);
    if (!source.ptr || !text.ptr)
        return;
    compiled_pattern *kept = sqlite3_get_auxdata(call, 0),
                     *compiled = kept ? kept : compile(sqlite3_user_data(call), source);
    if (compiled)
        sqlite3_result_int(call, pattern_matches(compiled->pattern, text));
    if (compiled && !kept)
        sqlite3_set_auxdata(call, 0, compiled, free_pattern);
    stop_if_failed(call);
}

bool functions_register(database *db)
{
    const int traits = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3 *to = db->connection;
    return database_check(db, sqlite3_create_function(to, "percentile", 2, traits, db->job, NULL,
                                                      take_value, give_percentile)) &&
           database_check(db, sqlite3_create_function(to, "median", 1, traits, db->job, NULL,
                                                      take_value, give_median)) &&
           database_check(
               db, sqlite3_create_function(to, "regexp", 2, traits, db->job, match, NULL, NULL));
}
