#include "query/percentiles.h"

#include "analysis/samples/stack_depth.h"
#include "base/shell.h"
#include "statistics/quantile.h"

/* NULL for a metric that the row of stat says all about. */
static const analysis *analysis_behind(const custom_metric *metric)
{
    return metric->kind == METRIC_PERCENTILE ? &matching_lengths
           : metric->kind == METRIC_TOTAL    ? &unseen_total
                                             : NULL;
}

/* The count of questions if there is none. */
static size_t find_question(const plan *asked, const question *stat, const custom_metric *metric)
{
    size_t at = 0;
    for (const question *q = asked->questions; at < asked->question_count; at++, q++)
        if (q->analysis == analysis_behind(metric) && q->range == stat->range &&
            q->selectors == stat->selectors && strcmp(q->by, metric->pattern->source) == 0)
            break;
    return at;
}

bool percentiles_ask(plan *asked)
{
    const analysis_options *settings = &asked->query->options.analysis;
    const size_t count = asked->question_count;
    VEC(question) all = {0};
    for (size_t i = 0; i < count; i++)
        if (!VEC_PUSH(asked->query->pool, all, asked->questions[i]))
            return false;
    for (size_t i = 0; i < count; i++) {
        const question stat = all.items[i];
        for (size_t k = 0; stat.analysis->is_metrics && k < settings->metrics.count; k++) {
            const custom_metric *metric = &settings->metrics.items[k];
            const analysis *a = analysis_behind(metric);
            if (!a || find_question(asked, &stat, metric) < asked->question_count)
                continue;
            const question added = {a,
                                    settings,
                                    stat.range,
                                    .choice.sort = analysis_order(a).sort,
                                    .selectors = stat.selectors,
                                    .section = stat.section,
                                    .by = metric->pattern->source,
                                    .argument = (void *)metric->pattern};
            if (!VEC_PUSH(asked->query->pool, all, added))
                return false;
            asked->questions = all.items;
            asked->question_count = all.count;
        }
    }
    return true;
}

static bool refuse_summary(query *q, const custom_metric *metric)
{
    buffer word = {.pool = q->pool};
    return shell_add_word(&word, str_of(metric->text)) &&
           job_fail(&q->job, FAIL_USAGE,
                    "a summary cannot answer%s, since it was saved without those lengths; save the "
                    "files with -m%s, or with --budget",
                    word.bytes, word.bytes);
}

/* A summary may hold any number. */
static length_kind kind_of(const cell *row)
{
    return (length_kind)min64(max64(row[LENGTH_KIND].number, 0), LENGTHS_OF_ROUTES);
}

bool percentile_find(pool *p, const plan *asked, table *const *answers, size_t stat,
                     const custom_metric *metric, percentile *out)
{
    table *lengths = answers[find_question(asked, &asked->questions[stat], metric)];
    *out = (percentile){UNKNOWN, UNKNOWN, LENGTHS_OF_ROUTES};
    if (lengths->dropped.count)
        return refuse_summary(asked->query, metric);
    int64_t count = 0;
    table_cursor c = table_open(lengths);
    for (const cell *row; (row = table_next(&c));) {
        const length_kind kind = kind_of(row);
        count = kind < out->kind ? 0 : count;
        out->kind = kind < out->kind ? kind : out->kind;
        count = sum_capped(count, kind == out->kind ? max64(row[LENGTH_COUNT].number, 0) : 0);
    }
    out->kind = count ? out->kind : LENGTHS_OF_SLICES;
    /* The rows come longest first. */
    int64_t longer =
        count - (int64_t)quantile_percentile((uint64_t)count, metric->percent).first_at;
    c = table_open(lengths);
    for (const cell *row; longer > 0 && (row = table_next(&c));) {
        if (kind_of(row) != out->kind)
            continue;
        if (!out->name) {
            out->longest = row[LENGTH_DUR].number;
            out->name = pool_copy(p, text_of(row[LENGTH_NAME]));
            out->route = pool_copy(p, text_of(row[LENGTH_ROUTE]));
            out->path = pool_copy(p, text_of(row[LENGTH_PATH]));
        }
        out->value = row[LENGTH_DUR].number;
        longer -= max64(row[LENGTH_COUNT].number, 0);
    }
    table_close(&c);
    return !job_failed(pool_job(p)) && !job_failed(pool_job(lengths->pool));
}

const cell *metrics_with_percentiles(const plan *asked, table *const *answers, size_t stat)
{
    const analysis_options *settings = &asked->query->options.analysis;
    table *t = answers[stat];
    const cell *first = table_first_row(t);
    cell *row = first ? table_copy_row(t->pool, t, first) : NULL;
    for (size_t i = 0; row && i < settings->metrics.count; i++) {
        percentile found;
        if (settings->metrics.items[i].kind != METRIC_PERCENTILE)
            continue;
        if (!percentile_find(t->pool, asked, answers, stat, &settings->metrics.items[i], &found))
            return NULL;
        row[STAT_COLUMNS + i] = cell_number(found.value);
    }
    return row;
}

int64_t total_may_lack(const plan *asked, table *const *answers, size_t stat,
                       const custom_metric *metric)
{
    int64_t sum = 0;
    table_cursor c = table_open(answers[find_question(asked, &asked->questions[stat], metric)]);
    for (const cell *row; (row = table_next(&c));)
        sum = sum_capped(sum, max64(row[0].number, 0));
    return sum;
}
