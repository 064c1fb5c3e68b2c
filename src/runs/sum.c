#include "runs/sum.h"

#include "analysis/occurrences.h"
#include "combine/sum.h"
#include "query/ninja_logs.h"
#include "statistics/quantile.h"

bool run_sum_init(run_sum *sum, pool *p, const plan *asked, const question *used)
{
    *sum = (run_sum){p, asked, POOL_ARRAY(p, answer_sum, asked->question_count)};
    for (size_t i = 0; sum->answers && i < asked->question_count; i++) {
        if (!used[i].analysis)
            continue;
        answer_sum *own = &sum->answers[i];
        /* Each file has kept to the question's limit already. */
        const char *sort = asked->questions[i].choice.sort;
        const row_choice order = {.sort = used[i].analysis->only_for_medians
                                              ? analysis_order(used[i].analysis).sort
                                              : sort};
        own->asked = &asked->questions[i];
        own->rows = table_give(question_table(pool_job(p), &used[i], &order), p);
        own->longest_wall = own->wall_of_logs = UNKNOWN;
        if (!own->rows)
            return false;
        if (used[i].analysis->is_metrics)
            own->metrics = table_copy_row(p, own->rows, NULL);
        else if (used[i].analysis->combine == COMBINE_SUM)
            own->adds_up = true;
    }
    return !job_failed(pool_job(p));
}

void run_sum_start_later(run_sum *sum)
{
    for (answer_sum *own = sum->answers; own < sum->answers + sum->asked->question_count; own++) {
        if (!own->metrics)
            continue;
        cell *wall = &own->metrics[STAT_WALL];
        wall->number = sum_known(wall->number, own->longest_wall);
        own->longest_wall = UNKNOWN;
    }
}

/* The wall times of files that ran at the same time do not add up. */
static void add_metrics(answer_sum *own, const cell *row)
{
    const cell earlier_wall = own->metrics[STAT_WALL];
    merge_row(own->rows, own->metrics, row);
    own->metrics[STAT_WALL] = earlier_wall;
    own->longest_wall = max64(own->longest_wall, row[STAT_WALL].number);
    own->file_count++;
}

bool run_sum_add(run_sum *sum, size_t question_index, const cell *row)
{
    answer_sum *own = &sum->answers[question_index];
    if (!own->metrics)
        return table_add(own->rows, row);
    add_metrics(own, row);
    return true;
}

bool run_sum_add_of_log(run_sum *sum, size_t question_index, const cell *row)
{
    answer_sum *own = &sum->answers[question_index];
    if (!sum->has_traces)
        return run_sum_add(sum, question_index, row);
    if (!log_answers_beside_traces(own->asked))
        return true;
    if (!own->metrics)
        return table_add(own->rows, row);
    own->wall_of_logs = sum_known(own->wall_of_logs, row[STAT_WALL].number);
    return true;
}

/* Of rows that are sorted by length. */
static int64_t median_length(table *lengths)
{
    quantile median = quantile_median(table_row_count(lengths));
    table_cursor c = table_open(lengths);
    for (const cell *row; (row = table_next(&c));)
        quantile_add(&median, row[OCCURRENCE_LENGTH].number);
    return quantile_value(&median);
}

/* Null unless every file gave all its lengths, since medians of parts do not give that of all. */
static cell median_occurrence(const run_sum *sum, const answer_sum *stat)
{
    const int64_t count = stat->metrics[STAT_OCCURRENCES].number;
    for (const answer_sum *own = sum->answers; own < sum->answers + sum->asked->question_count;
         own++)
        if (own->asked && own->asked->analysis->only_for_medians &&
            own->asked->range == stat->asked->range && (int64_t)table_row_count(own->rows) == count)
            return cell_number(median_length(own->rows));
    return NULL_CELL;
}

static bool finish_metrics(const run_sum *sum, answer_sum *own, str name)
{
    own->metrics[STAT_PATH] = cell_text(name);
    if (!own->asked->range && !cell_is_null(own->metrics[STAT_WALL]))
        own->metrics[STAT_WALL].number = max64(own->metrics[STAT_WALL].number, sum->least_wall);
    if (own->wall_of_logs != UNKNOWN)
        own->metrics[STAT_WALL] = cell_number(own->wall_of_logs);
    if (own->asked->range)
        own->metrics[STAT_RANGE] = cell_text(str_of(own->asked->range->text));
    if (own->file_count > 1)
        own->metrics[STAT_MEDIAN_OCCURRENCE] = median_occurrence(sum, own);
    return table_add(own->rows, own->metrics);
}

static table *with_unique_keys(pool *p, table *rows)
{
    table *out = table_create(pool_job(p), rows->columns, rows->column_count, &rows->choice);
    combiner unique;
    const bool ok = table_give(out, p) && combiner_init(&unique, COMBINE_SUM, out) &&
                    combiner_add(&unique, rows) && combiner_finish(&unique, false);
    return ok ? out : NULL;
}

table **run_sum_finish(run_sum *sum, str name)
{
    table **tables = pool_array(sum->pool, sum->asked->question_count, sizeof(table *));
    run_sum_start_later(sum);
    for (size_t i = 0; tables && i < sum->asked->question_count; i++) {
        answer_sum *own = &sum->answers[i];
        if (own->metrics && !finish_metrics(sum, own, name))
            return NULL;
        tables[i] = own->adds_up ? with_unique_keys(sum->pool, own->rows) : own->rows;
    }
    return job_failed(pool_job(sum->pool)) ? NULL : tables;
}
