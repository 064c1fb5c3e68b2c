#include "query/ask.h"

#include "combine/sum.h"
#include "index/answers.h"

static bool needs_adding_up(const analysis *a)
{
    return a->combine != COMBINE_APPEND && !a->rows_are_final;
}

bool ask_together(const view *v, pool *p, const question *questions, table **answers, size_t count)
{
    pool *passing = pool_create(v->job, "rows");
    table **found = pool_array(passing, count, sizeof(table *));
    for (size_t i = 0; found && i < count; i++) {
        const question *q = &questions[i];
        if (!answers[i])
            answers[i] = table_give(question_table(v->job, q, &q->choice), p);
        found[i] = needs_adding_up(q->analysis)
                       ? table_give(question_table(v->job, q, NULL), passing)
                       : answers[i];
        if (answers[i])
            question_divert(q, v, answers[i]);
    }
    bool ok = found && !job_failed(v->job) && find_answers(v, passing, questions, found, count);
    for (size_t i = 0; ok && i < count; i++) {
        combiner sum;
        ok = found[i] == answers[i] ||
             (combiner_init(&sum, questions[i].analysis->combine, answers[i]) &&
              combiner_add(&sum, found[i]) && combiner_finish(&sum, false));
        if (ok && questions[i].sink)
            table_pour(answers[i], questions[i].sink);
    }
    pool_destroy(passing);
    return ok;
}

table *ask(const view *v, pool *p, question q)
{
    table *rows = NULL;
    return ask_together(v, p, &q, &rows, 1) ? rows : NULL;
}
