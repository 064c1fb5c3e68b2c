/* Works out a metric of -m from the saved rows of `top`, where analysis/custom.c needs the trace.
 */
#include "analysis/registry.h"
#include "base/shell.h"
#include "options/custom_metric.h"
#include "summary/run.h"

typedef struct {
    int64_t sum;
    uint64_t rows;
} matches;

static bool refuse(const saved_file *run, const custom_metric *metric, const char *why)
{
    buffer word = {.pool = run->pool};
    return why && shell_add_word(&word, str_of(metric->text)) &&
           job_fail(pool_job(run->pool), FAIL_USAGE,
                    "the summary cannot answer%s: %s; save the files with -m%s, or with --budget",
                    word.bytes, why, word.bytes);
}

static int column_of(const table *t, metric_kind kind)
{
    if (kind != METRIC_COUNT)
        return role_column(t, kind == METRIC_SELF ? ROLE_SELF : ROLE_TOTAL);
    return role_column(t, role_column(t, ROLE_SAMPLES) >= 0 ? ROLE_SAMPLES : ROLE_COUNT);
}

static bool add_matches(saved_file *run, const custom_metric *metric, question ranking,
                        const char *member, matches *found)
{
    const analysis *a = ranking.analysis;
    table *t = table_create(pool_job(run->pool), a->columns, a->column_count, NULL);
    if (!t)
        return false;
    const int amount = column_of(t, metric->kind);
    const json_node saved = saved_answer(run, &ranking);
    if (saved == JSON_ABSENT && ranking.section)
        return refuse(run, metric, "it has that section only in a range");
    if (!saved_has_column(run, saved, t->columns[amount].name))
        return saved_file_damaged(run, "answers");
    if (!saved_rows(run, saved, member, t))
        return false;
    if (t->dropped.count)
        return refuse(run, metric, "it kept only its heaviest rows");
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));) {
        if (call_frame_matches(table_frame(t, row), metric->pattern)) {
            found->sum = sum_known(found->sum, row[amount].number);
            found->rows++;
        }
    }
    return true;
}

bool saved_metric(saved_file *run, const custom_metric *metric, const question *stat, cell *value)
{
    const range_spec *within = stat->range;
    static const analysis *const in_turn[] = {&top_functions, &top_events};
    *value = NULL_CELL;
    if (metric->kind == METRIC_PERCENTILE ||
        (run->is_in_bytes && !metric_weighs_stacks(metric->kind)))
        return true;
    if (metric_is_of_counters(metric->kind))
        return refuse(run, metric, "it keeps no counters");
    for (size_t i = 0; i < COUNT_OF(in_turn); i++) {
        matches anywhere = {0}, part = {0};
        question ranking = {in_turn[i], .section = stat->section};
        if (!add_matches(run, metric, ranking, "rows", &anywhere))
            return false;
        if (anywhere.rows == 0)
            continue;
        ranking.range = within;
        if (!add_matches(run, metric, ranking, within ? "rows" : "before_zero", &part))
            return false;
        const uint64_t rows = within ? part.rows : anywhere.rows;
        *value = cell_number(within ? part.sum : sum_capped(anywhere.sum, -part.sum));
        return metric->kind != METRIC_TOTAL || rows <= 1 ||
               refuse(run, metric,
                      pool_printf(run->pool,
                                  "%s names match, and it has no stacks to tell how they overlap",
                                  format_count((int64_t)rows).text));
    }
    return true;
}
