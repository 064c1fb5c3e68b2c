#include "query/summing.h"

#include "analysis/build/steps.h"
#include "combine/partial_sums.h"
#include "query/ninja_logs.h"
#include "table/idle_row.h"

/* After the kinds of answer comes that of logs, which counts only if there is no other. */
enum { OF_LOGS = ANSWER_KINDS, SUMS };

typedef struct {
    question used[SUMS]; /* without an analysis where no file gave that kind */
    combiner sums[SUMS];
    partial_sums partial[SUMS];
} combiner_set;

typedef struct {
    summed_question **summed; /* those that are not skipped */
    size_t count;
    combiner_set *combiners;
} summing;

summed_question summed_of(question asked, size_t limit)
{
    const column_role sort_by = asked.analysis->sort_by;
    asked.choice = analysis_order(asked.analysis);
    asked.choice.limit = limit;
    asked.choice.keep_heaviest = sort_by == NO_COLUMN_ROLE || sort_by == ROLE_START;
    return (summed_question){asked};
}

/* A question that fell back may lack the columns that the choice names. */
static table *table_for(query *q, const question *used, row_choice choice)
{
    table *all = question_table(&q->job, used, NULL);
    if (all && choice.sort && table_column(all, choice.sort) < 0)
        choice.sort = analysis_order(used->analysis).sort;
    if (all && choice.weight && table_column(all, choice.weight) < 0)
        choice.weight = analysis_order(used->analysis).weight;
    table_destroy(all);
    table *t = question_table(&q->job, used, &choice);
    if (t && table_ranks_samples(t))
        idle_row_make_room(t);
    return t;
}

static answer_kind kind_of(const question *asked, const question *used)
{
    return used->analysis == asked->analysis ? AS_ASKED
           : used->analysis == &top_spans    ? BY_SPANS
                                             : BY_SLICES;
}

static bool gather(const plan *asked, const file_answers *answered)
{
    const summing *state = asked->state;
    query *q = asked->query;
    const bool is_log = is_of_log(answered);
    for (size_t i = 0, lengths = state->count; i < state->count; i++) {
        const question used = question_answered(&asked->questions[i], answered);
        const size_t kind = is_log && !question_is_of_steps(&used)
                                ? (size_t)OF_LOGS
                                : kind_of(&asked->questions[i], &used);
        combiner *c = &state->combiners[i].sums[kind];
        state->combiners[i].used[kind] = used;
        state->summed[i]->had_samples |= answered->has_samples;
        if (!c->pool && !combiner_init(c, used.analysis->combine,
                                       table_for(q, &used, state->summed[i]->question.choice)))
            return false;
        if (!partial_sums_note(&state->combiners[i].partial[kind], c, answered->answers[i]) ||
            !combiner_add(c, answered->answers[i]) ||
            (question_of_lengths(&used).analysis &&
             !combiner_add_lengths(c, answered->answers[lengths++])))
            return false;
    }
    return true;
}

bool plan_ask_summed(plan *into, const summed_question *summed, size_t summed_count)
{
    question *questions = POOL_ARRAY(into->query->pool, question, 2 * summed_count);
    size_t count = 0;
    for (size_t i = 0; questions && i < summed_count; i++) {
        if (summed[i].is_skipped)
            continue;
        questions[count] = summed[i].question;
        if (questions[count].analysis->combine != COMBINE_APPEND)
            questions[count].choice = (row_choice){0};
        count++;
    }
    into->questions = questions;
    into->question_count = count;
    for (size_t i = 0; i < count; i++) {
        const question lengths = question_of_lengths(&questions[i]);
        if (lengths.analysis)
            questions[into->question_count++] = lengths;
    }
    return questions != NULL;
}

bool sum_over_files(plan base, const input_list *files, summed_question *all, size_t all_count)
{
    query *q = base.query;
    summed_question **summed = pool_array(q->pool, all_count, sizeof(summed_question *));
    size_t count = 0;
    for (size_t i = 0; summed && i < all_count; i++)
        if (!all[i].is_skipped)
            summed[count++] = &all[i];
    summing state = {summed, count, POOL_ARRAY(q->pool, combiner_set, count)};
    if (!summed || !state.combiners || !plan_ask_summed(&base, all, all_count))
        return false;
    base.adds_files_up = true;
    base.gather = gather;
    base.state = &state;
    if (!(files ? plan_run(&base, files) : plan_run_on_inputs(&base)))
        return false;
    for (size_t i = 0; i < count; i++) {
        combiner_set *set = &state.combiners[i];
        size_t best = AS_ASKED;
        while (!set->used[best].analysis)
            best++;
        combiner *c = &set->sums[best];
        const uint64_t left_out =
            set->sums[BY_SLICES].tables_added + set->sums[BY_SPANS].tables_added;
        if (best == AS_ASKED && left_out)
            plan_warn(&base, WARN_LEFT_WITHOUT_SAMPLES, NULL, NULL, left_out, NO_OFFSET);
        summed[i]->used = set->used[best];
        summed[i]->kind = kind_of(&summed[i]->question, &set->used[best]);
        summed[i]->rows = c->out;
        if (!partial_sums_finish(&set->partial[best], c, summed[i]->callers))
            return false;
        idle_row_settle(summed[i]->rows);
    }
    return true;
}
