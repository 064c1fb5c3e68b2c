/* Gives from saved rows what analysis/custom.c gives from a trace. */
#include "analysis/registry.h"
#include "base/shell.h"
#include "query/summary/run.h"

typedef struct {
    int64_t sum;
    uint64_t rows;
} matches;

static bool add_matches(saved_run *run, const custom_metric *metric, const analysis *a,
                        const range_spec *within, const char *member, matches *found)
{
    const char *amount = metric->kind == METRIC_SELF    ? "self_us"
                         : metric->kind == METRIC_TOTAL ? "total_us"
                         : a == &top_functions          ? "samples"
                                                        : "count";
    const json_node saved = saved_answer(run, a, within);
    if (!saved_has_column(run, saved, amount))
        return saved_run_damaged(run, "answers");
    table *t = saved_rows(run, saved, member,
                          table_create(pool_job(run->pool), a->columns, a->column_count, NULL));
    if (!t)
        return false;
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));) {
        const str url = table_text(t, row, "url");
        if (pattern_matches(metric->pattern, table_text(t, row, "name")) ||
            (url.len && pattern_matches(metric->pattern, url))) {
            found->sum = sum_known(found->sum, table_number(t, row, amount));
            found->rows++;
        }
    }
    return true;
}

static bool refuse_total(const saved_run *run, const custom_metric *metric, uint64_t rows)
{
    const str name = str_of(metric->column_name);
    buffer word = {.pool = run->pool};
    return shell_add_word(&word, str_first(name, name.len - strlen("_us"))) &&
           job_fail(pool_job(run->pool), FAIL_USAGE,
                    "the summary cannot answer%s: %s names match, and it has no stacks to tell "
                    "how they overlap; save the files with -m%s, or with --budget",
                    word.bytes, format_count((int64_t)rows).text, word.bytes);
}

bool saved_metric(saved_run *run, const custom_metric *metric, const range_spec *within,
                  cell *value)
{
    static const analysis *const in_turn[] = {&top_functions, &top_events};
    *value = NULL_CELL;
    for (size_t i = 0; i < COUNT_OF(in_turn); i++) {
        matches anywhere = {0}, part = {0};
        if (!add_matches(run, metric, in_turn[i], NULL, "rows", &anywhere))
            return false;
        if (anywhere.rows == 0)
            continue;
        if (!add_matches(run, metric, in_turn[i], within, within ? "rows" : "before_zero", &part))
            return false;
        const uint64_t rows = within ? part.rows : anywhere.rows;
        *value = cell_number(within ? part.sum : sum_capped(anywhere.sum, -part.sum));
        return metric->kind != METRIC_TOTAL || rows <= 1 || refuse_total(run, metric, rows);
    }
    return true;
}
