#include "query/producer_questions.h"

#include "analysis/build/steps.h"
#include "query/ninja_logs.h"
#include "query/stale_traces.h"

/* What a file is taken to be. */
typedef struct {
    producer_id producer;
    bool may_be_any;       /* it cannot be read again, so it is asked everything */
    bool is_beside_traces; /* it is a log, and not the only kind of input */
    bool lacks_the_range;
} file_guess;

static bool is_for(const question *q, file_guess file)
{
    if (file.is_beside_traces)
        return log_answers_beside_traces(q) && !(q->range && file.lacks_the_range);
    return file.may_be_any || !q->only_for || q->only_for == file.producer;
}

static bool ask_the_same(const plan *asked, file_guess a, file_guess b)
{
    for (size_t i = 0; i < asked->question_count; i++)
        if (is_for(&asked->questions[i], a) != is_for(&asked->questions[i], b))
            return false;
    return true;
}

static bool can_be_read_again(const plan *asked, const char *path)
{
    file_status status;
    return !asked->visit && strcmp(path, "-") != 0 && system_status(path, &status) &&
           status.type == FILE_IS_REGULAR;
}

static file_guess first_guess(const plan *asked, const char *path)
{
    if (is_named_as_log(path))
        return (file_guess){PRODUCER_NINJA, .is_beside_traces = asked->logs_are_beside_traces};
    file_guess guess = {(producer_id)asked->query->last_producer};
    guess.may_be_any = !ask_the_same(asked, (file_guess){0}, (file_guess){.may_be_any = true}) &&
                       !can_be_read_again(asked, path);
    return guess;
}

/* A row of stat with nothing but the wall time of `measured`, which may be NULL. */
static void add_wall_alone(table *out, const question *q, const char *path, table *measured)
{
    cell *row = table_copy_row(out->pool, out, NULL);
    const cell *whole = measured ? table_first_row(measured) : NULL;
    if (!row)
        return;
    row[STAT_PATH] = cell_text(str_of(path));
    row[STAT_RANGE] = q->range ? cell_text(str_of(q->range->text)) : NULL_CELL;
    row[STAT_WALL] = whole ? whole[STAT_WALL] : NULL_CELL;
    table_add(out, row);
}

/* Gives every question of the plan its answer. The file was asked as `guess`, and is `found`. */
static void fill_in_answers(file_work *r, const plan *asked, file_guess guess, file_guess found)
{
    file_answers *out = &r->file_answers;
    table **given = out->answers;
    out->answers = pool_array(pool_create(&r->job, "rows"), asked->question_count, sizeof(table *));
    for (size_t i = 0; out->answers && i < asked->question_count; i++) {
        const question *q = &asked->questions[i], used = question_answered(q, out);
        table *own = is_for(q, guess) ? *given++ : NULL;
        const bool is_wall = found.is_beside_traces && q->analysis->is_metrics;
        out->answers[i] = own && is_for(q, found) && !is_wall
                              ? own
                              : question_table(&r->job, &used, &used.choice);
        if (is_wall && out->answers[i])
            add_wall_alone(out->answers[i], q, out->path, own);
    }
    if (found.is_beside_traces) {
        out->threads = threads_table(&r->job);
        out->unchosen_threads = 0;
    }
}

static bool answer_as(file_work *r, const plan *asked, const char *path, size_t threads,
                      file_mode mode, file_guess guess)
{
    if (!guess.is_beside_traces && ask_the_same(asked, guess, (file_guess){.may_be_any = true}))
        return answer_file(r, asked, path, threads, mode);
    job passing;
    job_init(&passing, &asked->query->resources, path);
    question *own = POOL_ARRAY(pool_create(&passing, "files"), question, asked->question_count + 1);
    plan narrowed = *asked;
    narrowed.questions = own;
    narrowed.question_count = 0;
    narrowed.visit = guess.is_beside_traces && !asked->visit_takes_steps ? NULL : asked->visit;
    for (size_t i = 0; own && i < asked->question_count; i++)
        if (is_for(&asked->questions[i], guess))
            own[narrowed.question_count++] = asked->questions[i];
    const bool checks_traces = own && guess.is_beside_traces && asked->traces_of_clang.count;
    if (checks_traces)
        own[narrowed.question_count++] = question_of_stale_traces(&asked->traces_of_clang);
    if (answer_file(r, &narrowed, path, threads, mode) && checks_traces && !r->summary) {
        warn_of_stale_traces(&r->job, r->file_answers.answers[narrowed.question_count - 1]);
        r->file_answers.warnings = r->job.warnings;
    }
    return job_end_within(&passing, &r->job) && !job_failed(&r->job);
}

/* The selectors are meant for the traces, so a log that lacks what they name is no loss. */
static void answer_log_beside_traces(file_work *r, const plan *asked, const char *path,
                                     size_t threads, file_mode mode, file_guess guess)
{
    if (!answer_as(r, asked, path, threads, mode, guess) && r->job.failure == FAIL_NO_MATCH) {
        job_release(&r->job);
        guess.lacks_the_range = true;
        answer_as(r, asked, path, threads, mode, guess);
    }
    if (r->job.failure == FAIL_NO_MATCH)
        r->job.failure = FAIL_NOT_TRACE;
    if (!job_failed(&r->job) && !r->summary)
        fill_in_answers(r, asked, guess, guess);
}

bool answer_file_by_producer(file_work *r, const plan *asked, const char *path, size_t threads,
                             file_mode mode)
{
    file_guess guess = first_guess(asked, path);
    if (guess.is_beside_traces) {
        answer_log_beside_traces(r, asked, path, threads, mode, guess);
        return !job_failed(&r->job);
    }
    if (!answer_as(r, asked, path, threads, mode, guess) || r->summary)
        return !job_failed(&r->job);
    const file_guess found = {producer_named(input_text(r->file_answers.input, INPUT_PRODUCER))};
    if (found.producer && found.producer != PRODUCER_NINJA)
        asked->query->last_producer = found.producer;
    if (!guess.may_be_any && !ask_the_same(asked, guess, found)) {
        job_release(&r->job);
        if (!answer_as(r, asked, path, threads, mode, guess = found) || r->summary)
            return !job_failed(&r->job);
    }
    if (!ask_the_same(asked, found, (file_guess){.may_be_any = true}))
        fill_in_answers(r, asked, guess, found);
    return !job_failed(&r->job);
}
