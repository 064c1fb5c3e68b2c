#include "index/answers.h"

#include "index/index_state.h"
#include "replay/side_by_side.h"

/* Questions */

static bool is_keepable(const view *v, const question *q)
{
    const selectors *wanted = v->selection->selectors;
    return v->trace->index && q->analysis->id && !v->range_text && !v->trace->maps_dir &&
           !selectors_need(wanted) && !wanted->outer && q->settings->metrics.count == 0 && !q->by &&
           !q->folds && !q->from_zero;
}

static uint64_t key_of(const view *v, const question *q)
{
    const selection *chosen = v->selection;
    const analysis_options *o = q->settings;
    const int64_t setting[] = {q->only_for_times ? -1 : (int64_t)v->trace->needs,
                               q->native,
                               q->has_percentiles,
                               chosen->by_user,
                               chosen->names_threads,
                               o->min,
                               o->bucket,
                               o->gap,
                               (int64_t)o->timeline_buckets};
    const str threads = {(const char *)chosen->chosen, v->trace->threads.count * sizeof(bool)};
    return hash_key(0, (dict_key){str_of(q->analysis->id), threads,
                                  hash_key(0, (dict_key){.a = BYTES_OF(setting)})});
}

static const kept_answer *find_kept(const view *v, const question *q)
{
    const trace_index *x = v->trace->index;
    const uint64_t key = key_of(v, q);
    for (size_t i = x->answers.count; i-- > 0;)
        if (x->answers.items[i].question == key)
            return &x->answers.items[i];
    return NULL;
}

/* Rows. They are kept as the analysis gave them, so that a query can choose among them anew. */

/* The file may go by another path now. */
static void code_row(coder *c, const table *t, cell *row, buffer *rooms)
{
    for (size_t i = 0; i < t->column_count; i++) {
        if (!column_holds_text(&t->columns[i]))
            CODE(c, row[i].number);
        else if (t->columns[i].role != ROLE_PATH)
            row[i].text = code_text(c, row[i].text, &rooms[i]);
        else
            row[i].text =
                code_flag(c, row[i].text.ptr) ? str_of(pool_job(t->pool)->path) : (str){0};
    }
}

static void code_table(coder *c, table *t, warning_set *warnings)
{
    pool *p = c->block.pool;
    buffer *rooms = POOL_ARRAY(p, buffer, t->column_count);
    cell *row = table_copy_row(p, t, NULL);
    if (!rooms || !row)
        return;
    for (size_t i = 0; i < t->column_count; i++)
        rooms[i].pool = p;
    CODE(c, *warnings);
    CODE(c, t->whole);
    table_cursor given = c->reads ? (table_cursor){0} : table_open(t);
    for (const cell *next; code_flag(c, (next = table_next(&given)) != NULL);) {
        if (next)
            memcpy(row, next, t->column_count * sizeof *row);
        code_row(c, t, row, rooms);
        if (c->reads)
            table_add(t, row);
    }
}

static bool read_answer(trace_index *x, const kept_answer *answer, table *into)
{
    job *j = pool_job(into->pool);
    pool *p = pool_create(j, "rows");
    coder c = coder_for_reading(&x->file, p, answer->rows);
    warning_set raised = {0};
    code_table(&c, into, &raised);
    for (warning_kind kind = 0; kind < WARNING_KINDS; kind++)
        warning_raise_to(&j->warnings, kind, raised.first_offset[kind], raised.count[kind]);
    pool_destroy(p);
    return !job_failed(j);
}

/* Leaves in *raised what the replay warned of. */
static bool keep_answers(const view *v, const question *questions, size_t count,
                         warning_set *raised)
{
    trace_index *x = v->trace->index;
    job own;
    job_begin_within(&own, v->job);
    pool *p = pool_create(&own, "rows");
    table **tables = pool_array(p, count, sizeof(table *));
    for (size_t i = 0; tables && i < count; i++)
        tables[i] = question_table(&own, &questions[i], NULL);
    view apart;
    if (!job_failed(&own) && view_derive(&apart, v, p, (view_change){&own}))
        replay_side_by_side(&apart, questions, tables, count);
    *raised = own.warnings;
    pthread_mutex_lock(&x->adding);
    for (size_t i = 0; tables && i < count && !job_failed(&own); i++) {
        kept_answer kept = {key_of(v, &questions[i])};
        coder c = coder_for_writing(&x->file, p);
        code_table(&c, tables[i], raised);
        (void)(coder_finish(&c, &kept.rows) && VEC_PUSH(x->pool, x->answers, kept));
    }
    pthread_mutex_unlock(&x->adding);
    return job_end_within(&own, v->job);
}

bool find_answers(const view *v, pool *p, const question *questions, table **tables, size_t count)
{
    bool may_be_kept = true, are_kept = true;
    for (size_t i = 0; i < count; i++) {
        const question *q = &questions[i];
        if (!tables[i] && !(tables[i] = table_give(question_table(v->job, q, &q->choice), p)))
            return false;
        may_be_kept &= is_keepable(v, q);
        are_kept &= may_be_kept && find_kept(v, q);
    }
    if (count && may_be_kept && v->trace->index->staged.hidden_path)
        return keep_answers(v, questions, count, &(warning_set){0});
    if (!are_kept)
        return replay_side_by_side(v, questions, tables, count);
    for (size_t i = 0; i < count; i++)
        if (!read_answer(v->trace->index, find_kept(v, &questions[i]), tables[i]))
            return false;
    return true;
}

static bool has_any(const warning_set *warnings)
{
    for (warning_kind kind = 0; kind < WARNING_KINDS; kind++)
        if (warnings->count[kind])
            return true;
    return false;
}

/* One replay does for all, unless it warns: then only a replay of each tells whose warning it is.
 */
bool answers_keep_times(const view *v, const question *questions, size_t count)
{
    warning_set raised;
    bool ok = keep_answers(v, questions, count, &raised);
    for (size_t i = 0, again = ok && has_any(&raised); ok && again && i < count; i++)
        ok = keep_answers(v, &questions[i], 1, &raised);
    return ok;
}
