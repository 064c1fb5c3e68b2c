#include "command/sql/fill.h"

#include "query/answer_file.h"
#include "query/ask.h"
#include "query/unused_flags.h"

typedef struct {
    query *query;
    sql_schema *schema;
    row_choice *choices;  /* by table */
    int64_t *rows_before; /* by table: how many it had before the file that is being read */
} filler;

bool replay_with_state(const view *v, analysis callbacks, void *state)
{
    analysis_with_state own = {callbacks, state};
    own.analysis.all_threads = true;
    table no_rows = {0};
    return replay_questions(v, &(question){&own.analysis, &(analysis_options){0}},
                            &(table *){&no_rows}, 1);
}

static void copy_by_name(table *from, pool *p, const sql_table *t, inserter *rows)
{
    int *places = POOL_ARRAY(p, int, t->column_count);
    cell *copy = POOL_ARRAY(p, cell, t->column_count);
    if (!from || !places || !copy)
        return;
    for (size_t i = 1; i < t->column_count; i++)
        places[i] = table_column(from, t->columns[i].name);
    table_cursor c = table_open(from);
    for (const cell *row; !job_failed(pool_job(p)) && (row = table_next(&c));) {
        for (size_t i = 1; i < t->column_count; i++)
            copy[i - 1] = row[places[i]];
        inserter_add(rows, copy);
    }
    table_close(&c);
}

static bool choose_all_threads(view *v, pool *p)
{
    selectors *all = POOL_NEW(p, selectors);
    if (!all)
        return false;
    *all = *v->selection->selectors;
    all->threads = (string_list){0};
    return VEC_PUSH(p, all->threads, "all") && (v->selection = selection_create(p, v->trace, all));
}

static void fill_from_list(const filler *f, view v, pool *p, size_t index, inserter *rows)
{
    const sql_table *t = &f->schema->tables.items[index];
    analysis listed = *t->listed;
    /* Only the columns of busy time, which this table lacks, need a replay. */
    if (index == SQL_THREADS)
        listed.needs = 0;
    if (index != SQL_EVENTS || v.selection->by_user || choose_all_threads(&v, p))
        copy_by_name(
            ask(&v, p,
                (question){&listed, &f->query->options.analysis, .choice = f->choices[index]}),
            p, t, rows);
}

/* NULL if the table is not used, and on failure. */
static inserter *inserter_for(const filler *f, pool *p, size_t index)
{
    sql_table *t = &f->schema->tables.items[index];
    return p && t->is_used ? inserter_create(p, f->schema->database, t, pool_job(p)->path) : NULL;
}

static void fill_table(const filler *f, const view *v, pool *p, size_t index)
{
    const sql_table *t = &f->schema->tables.items[index];
    /* One replay fills both samples and stacks. */
    inserter *rows = index == SQL_STACKS ? NULL : inserter_for(f, p, index),
             *stacks = index == SQL_SAMPLES ? inserter_for(f, p, SQL_STACKS) : NULL;
    if (!rows && !stacks)
        return;
    if (t->listed)
        fill_from_list(f, *v, p, index, rows);
    else if (index == SQL_SLICES)
        fill_slices(v, t, rows);
    else if (index == SQL_SPANS)
        fill_spans(v, p, rows);
    else if (index == SQL_COUNTERS)
        fill_counters(v, p, rows);
    else
        fill_samples(v, p, rows, stacks);
    if (rows)
        inserter_flush(rows);
    if (stacks)
        inserter_flush(stacks);
}

/* A file that fails is left out whole. */
static void take_back_rows(const filler *f)
{
    for (size_t i = 0; i < f->schema->tables.count && !job_failed(&f->query->job); i++) {
        sql_table *t = &f->schema->tables.items[i];
        t->row_count = f->rows_before[i];
        database_execute(f->schema->database, "DELETE FROM %s WHERE rowid > %lld", t->name,
                         (long long)t->row_count);
    }
}

static bool fill_from_file(const plan *asked, view *v, file_answers *answered)
{
    (void)answered;
    const filler *f = asked->state;
    job *j = v->job;
    for (size_t i = 0; i < f->schema->tables.count; i++)
        f->rows_before[i] = f->schema->tables.items[i].row_count;
    for (size_t i = 0; i < f->schema->tables.count && !job_failed(j); i++) {
        pool *p = pool_create(j, "rows for SQLite");
        fill_table(f, v, p, i);
        pool_destroy(p);
    }
    if (job_failed(j))
        take_back_rows(f);
    return !job_failed(j);
}

static unsigned needs_of(const sql_table *t, size_t index, const analysis_options *settings)
{
    switch (index) {
    case SQL_THREADS:
        return 0;
    case SQL_SLICES:
        return NEED_SLICES |
               (sql_table_uses(t, SLICES_NAME) || sql_table_uses(t, SLICES_CAT) ? NEED_NAMES : 0);
    case SQL_SPANS:
        return NEED_ASYNC;
    case SQL_SAMPLES:
    case SQL_STACKS:
        return NEED_SAMPLES;
    case SQL_COUNTERS:
        return NEED_COUNTERS;
    default:
        return question_needs(&(question){t->listed, settings});
    }
}

static unsigned heeded_by(const sql_table *t, size_t index)
{
    if (index == SQL_STACKS)
        return HAS_STACKS | HAS_FUNCTIONS;
    if (!t->listed)
        return index == SQL_SLICES || index == SQL_SAMPLES ? HAS_STACKS : 0;
    return t->listed->features | (t->listed->on_slice || t->listed->on_samples ? HAS_STACKS : 0);
}

/* --name and --min act on the tables of the `list` kinds, as they do on `list`. */
static bool choose_rows(const filler *f)
{
    query *q = f->query;
    bool lists = false;
    for (size_t i = SQL_LISTS; i < f->schema->tables.count; i++) {
        const sql_table *t = &f->schema->tables.items[i];
        question asked = {t->listed, &q->options.analysis};
        if (t->is_used && !query_choose_rows(q, &q->options, &asked))
            return false;
        f->choices[i] = asked.choice;
        f->choices[i].limit = 0;
        f->choices[i].keep_heaviest = false;
        lists |= t->is_used;
    }
    const char *reason = "it acts only on the list_ tables; use WHERE";
    return lists || ((!q->options.name || warn_of_unused_flag(q, "name", reason)) &&
                     (q->options.analysis.min == UNKNOWN || warn_of_unused_flag(q, "min", reason)));
}

bool fill_tables(query *q, sql_schema *s)
{
    filler f = {q, s, POOL_ARRAY(q->pool, row_choice, s->tables.count),
                POOL_ARRAY(q->pool, int64_t, s->tables.count)};
    plan asked = {.query = q, .visit = fill_from_file, .state = &f};
    const range_spec *only;
    for (size_t i = 0; i < s->tables.count; i++) {
        const sql_table *t = &s->tables.items[i];
        if (!t->is_used)
            continue;
        asked.needs |= needs_of(t, i, &q->options.analysis);
        asked.needs_whole_args |= (i == SQL_SLICES && sql_table_uses(t, SLICES_ARGS)) ||
                                  (i == SQL_SPANS && sql_table_uses(t, SPANS_ARGS));
        asked.features |= heeded_by(t, i);
        asked.all_threads |= i < SQL_LISTS || t->listed->all_threads;
    }
    if (options_has(&q->options, "bucket"))
        q->options.analysis.timeline_buckets = 0;
    return f.choices && f.rows_before && query_single_range(q, &only) && choose_rows(&f) &&
           database_execute(s->database, "BEGIN") && schema_create_tables(s) &&
           plan_run_on_inputs(&asked) && database_take_memory(s->database) &&
           schema_create_indexes(s) && database_execute(s->database, "COMMIT");
}
