/* Adds what one file had to say to the result of the query, and hands its answers to the command.
 */
#include "options/selector_flags.h"
#include "query/answer_file.h"
#include "query/heap_profiles.h"
#include "query/input_words.h"

/* Fails the query if this file's numbers come from other selectors than those before it. */
static bool selectors_agree(query *q, const file_answers *answered)
{
    pool *p = pool_create(&q->job, "paths and options");
    if (!p)
        return false;
    const char *own = answered->summary_path ? answered->saved_selectors
                                             : selectors_as_flags(p, &q->options),
               *path = answered->summary_path ? answered->summary_path : answered->path;
    if (own && !q->shared_selectors) {
        q->shared_selectors = pool_copy(q->pool, str_of(own));
        q->first_path = pool_copy(q->pool, str_of(path));
    } else if (own && !selectors_are_same(p, &q->options, own, q->shared_selectors)) {
        job_fail(&q->job, FAIL_USAGE,
                 "the numbers of %s (%s) and %s (%s) cannot be compared; give the same selectors "
                 "here and to save",
                 q->first_path, selectors_in_words(q->shared_selectors), path,
                 selectors_in_words(own));
    }
    pool_destroy(p);
    return !job_failed(&q->job);
}

static bool copy_rows(table *into, table *from)
{
    table_cursor c = table_open(from);
    for (const cell *row; (row = table_next(&c));)
        table_add(into, row);
    return !job_failed(pool_job(into->pool));
}

static bool add_to_result(query *q, const file_answers *answered)
{
    if (table_row_count(q->result.inputs) == 0)
        q->result.words = input_words_for(input_text(answered->input, INPUT_FORMAT),
                                          input_text(answered->input, INPUT_PRODUCER));
    q->result.unchosen_threads += answered->unchosen_threads;
    if (answered->rows_elsewhere)
        q->result.rows_elsewhere = pool_copy(q->pool, str_of(answered->rows_elsewhere));
    for (warning_kind kind = 0; kind < WARNING_KINDS; kind++)
        if (answered->warnings.count[kind])
            query_warn(q, kind, answered->path,
                       answered->warning_details ? answered->warning_details[kind] : NULL,
                       answered->warnings.count[kind], answered->warnings.first_offset[kind]);
    /* A heap profile's samples are made up. */
    cell *input =
        table_copy_row(answered->input->pool, answered->input, table_first_row(answered->input));
    if (input && q->result.is_in_bytes)
        input[INPUT_SAMPLES] = NULL_CELL;
    return input && table_add(q->result.inputs, input) &&
           copy_rows(q->result.threads, answered->threads);
}

bool plan_gather(const plan *asked, const file_answers *answered)
{
    query *q = asked->query;
    const cell *input = table_first_row(answered->input);
    if (!input || !selectors_agree(q, answered) || !units_agree(q, answered, input))
        return false;
    const recording found = {answered->path, .summary_path = answered->summary_path,
                             .identity = answered->identity};
    const recording_news news = recordings_add(asked->recordings, &found, input);
    if (news != RECORDING_IS_NEW)
        return news == RECORDING_IS_KNOWN &&
               query_warn(q, WARN_COUNTED_ONCE, answered->path, NULL, 1, NO_OFFSET);
    return (asked->is_second_pass || add_to_result(q, answered)) &&
           (!asked->gather || asked->gather(asked, answered));
}

bool plan_warn(const plan *asked, warning_kind kind, const char *path, const char *detail,
               uint64_t count, uint64_t offset)
{
    return asked->is_second_pass || query_warn(asked->query, kind, path, detail, count, offset);
}

bool plan_leave_out(const plan *asked, const char *path, const char *cause, uint64_t offset)
{
    return query_warn(asked->query, WARN_FILE_FAILED, path, cause, 1, offset) &&
           (!asked->note_left_out || asked->note_left_out(asked, path, cause, offset));
}
