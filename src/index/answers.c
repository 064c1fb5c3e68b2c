#include "index/answers.h"

#include "index/index_state.h"
#include "replay/side_by_side.h"

/* The analyses of one replay. */
typedef struct {
    const view *view;
    answer_use use;
    const analysis_options *options;
    const analysis *const *analyses;
    size_t count;
} asked_together;

/* Questions */

static bool is_keepable(const asked_together *asked)
{
    const view *v = asked->view;
    const selectors *wanted = v->selection->selectors;
    for (size_t i = 0; i < asked->count; i++)
        if (asked->analyses[i]->key_count > 1)
            return false;
    return v->trace->index && !v->range_text && !v->trace->maps_dir && !selectors_need(wanted) &&
           !wanted->outer && asked->options->metrics.count == 0;
}

static uint64_t hash_more(uint64_t hash, str bytes)
{
    return hash_key(0, (dict_key){.a = bytes, .tag = hash});
}

/* The command line and the library have their analyses at different addresses, so one goes by what
 * it says of itself. */
static uint64_t hash_analysis(uint64_t hash, const analysis *a)
{
    const uint64_t traits[] = {a->needs,     a->state_size, a->slice_classes,
                               a->native,    a->combine,    a->all_threads,
                               a->from_zero, a->folds,      a->keys ? a->keys->kind + 1 : 0};
    hash = hash_more(hash_more(hash, BYTES_OF(traits)), str_of(a->name ? a->name : ""));
    for (size_t i = 0; i < a->column_count; i++)
        hash = hash_more(hash, str_of(a->columns[i].name));
    return hash;
}

static uint64_t question_of(const asked_together *asked, size_t which)
{
    const selection *chosen = asked->view->selection;
    const analysis_options *o = asked->options;
    const int64_t setting[] = {asked->use == ANSWER_IN_FULL ? (int64_t)chosen->trace->needs : -1,
                               chosen->by_user,
                               chosen->names_threads,
                               o->min,
                               o->bucket,
                               o->gap,
                               (int64_t)o->timeline_buckets};
    const str threads = {(const char *)chosen->chosen, chosen->trace->threads.count * sizeof(bool)};
    return hash_analysis(hash_more(hash_more(0, BYTES_OF(setting)), threads),
                         asked->analyses[which]);
}

static const kept_answer *find_answer(const asked_together *asked, size_t which)
{
    const trace_index *x = asked->view->trace->index;
    const uint64_t question = question_of(asked, which);
    for (size_t i = x->answers.count; i-- > 0;)
        if (x->answers.items[i].question == question)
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

/* Leaves in *raised what the replay warned of, and not among the job's warnings. */
static bool keep_answers(const asked_together *asked, warning_set *raised)
{
    trace_index *x = asked->view->trace->index;
    job *j = x->file.job;
    pool *p = pool_create(j, "rows");
    table **tables = pool_array(p, asked->count, sizeof(table *));
    for (size_t i = 0; tables && i < asked->count; i++)
        tables[i] = table_give(analysis_table(j, asked->analyses[i], asked->options, NULL), p);
    const warning_set counted = j->warnings;
    j->warnings = (warning_set){0};
    if (!job_failed(j))
        analyses_run_side_by_side(asked->view, asked->options, asked->analyses, tables,
                                  asked->count);
    *raised = j->warnings;
    j->warnings = counted;
    for (size_t i = 0; tables && i < asked->count && !job_failed(j); i++) {
        kept_answer kept = {question_of(asked, i)};
        coder c = coder_for_writing(&x->file, p);
        code_table(&c, tables[i], raised);
        (void)(coder_finish(&c, &kept.rows) && VEC_PUSH(x->pool, x->answers, kept));
    }
    pool_destroy(p);
    return !job_failed(j);
}

static bool has_all(const asked_together *asked)
{
    for (size_t i = 0; i < asked->count; i++)
        if (!find_answer(asked, i))
            return false;
    return true;
}

bool answers_recall(const view *v, answer_use use, const analysis_options *options,
                    const analysis *const *analyses, table *const *tables, size_t count)
{
    const asked_together asked = {v, use, options, analyses, count};
    trace_index *x = v->trace->index;
    if (is_keepable(&asked) && x->staged.hidden_path)
        return keep_answers(&asked, &(warning_set){0});
    if (!is_keepable(&asked) || !has_all(&asked))
        return analyses_run_side_by_side(v, options, analyses, tables, count);
    for (size_t i = 0; i < count; i++)
        if (!read_answer(x, find_answer(&asked, i), tables[i]))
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
bool answers_keep_times(const view *v, const analysis_options *options,
                        const analysis *const *analyses, size_t count)
{
    warning_set raised;
    bool ok =
        keep_answers(&(asked_together){v, ANSWER_FOR_TIMES, options, analyses, count}, &raised);
    for (size_t i = 0, again = ok && has_any(&raised); ok && again && i < count; i++)
        ok =
            keep_answers(&(asked_together){v, ANSWER_FOR_TIMES, options, &analyses[i], 1}, &raised);
    return ok;
}
