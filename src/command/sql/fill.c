#include "command/sql/fill.h"

#include "analysis/build/steps.h"
#include "analysis/records/records.h"
#include "command/sql/inserter.h"
#include "command/sql/scanned_table.h"
#include "query/answer_file.h"
#include "query/ask.h"
#include "query/unused_flags.h"

typedef struct {
    query *query;
    sql_schema *schema;
    question *questions;  /* by table */
    int64_t *rows_before; /* by table: how many it had before the file that is being read */
    sql_table *stat;      /* or NULL if it is not used */
    int64_t stacks_before, last_stack; /* the highest id before this file, and with it */
} filler;

/* Each file counts its ids from 1. Here they go on from the file before, or a join that forgets the
 * path would be wrong. */
typedef struct {
    row_sink sink, *next;
    size_t column_count, links[MOST_SQL_COLUMNS], link_count;
    int64_t before, *highest;
} id_shifter;

static bool add_shifted(row_sink *rows, const cell *row)
{
    const id_shifter *s = (id_shifter *)rows;
    cell shifted[MOST_SQL_COLUMNS];
    memcpy(shifted, row, s->column_count * sizeof *row);
    for (size_t i = 0; i < s->link_count; i++) {
        cell *id = &shifted[s->links[i]];
        id->number += cell_is_null(*id) ? 0 : s->before;
        if (s->highest)
            *s->highest = max64(*s->highest, id->number);
    }
    return s->next->add(s->next, shifted);
}

static row_sink *with_unique_ids(filler *f, const sql_table *t, row_sink *next, id_shifter *s)
{
    const bool is_of_slices = t->analysis == &slice_rows;
    *s = (id_shifter){{add_shifted, .unread_columns = next->unread_columns},
                      next,
                      t->analysis->column_count,
                      .before = is_of_slices ? t->row_count : f->stacks_before,
                      .highest = is_of_slices ? NULL : &f->last_stack};
    for (size_t i = 1; !t->is_list && i < t->column_count; i++)
        if (sql_table_uses(t, i) && sql_column_is_link(sql_column(t, i)))
            s->links[s->link_count++] = t->places[i];
    return s->link_count ? &s->sink : next;
}

/* The rows of stat are an answer like any other, which a summary has too. */
static bool needs_trace(const sql_table *t)
{
    return t->is_used && !t->analysis->is_metrics;
}

static bool add_stat_row(const plan *asked, const file_answers *answered)
{
    const filler *f = asked->state;
    job own;
    job_begin_within(&own, &f->query->job);
    own.path = answered->path;
    pool *p = pool_create(&own, "rows for SQLite");
    row_sink *rows = p ? inserter_create(p, f->schema->database, f->stat) : NULL;
    if (rows) {
        table_pour(answered->answers[0], rows);
        inserter_flush(rows);
    }
    return job_end_within(&own, &f->query->job);
}

static bool choose_all_threads(view *v, pool *p)
{
    selectors *all = POOL_NEW(p, selectors);
    if (!all)
        return false;
    *all = *v->selection->selectors;
    all->threads = (string_list){0};
    return VEC_PUSH(p, all->threads, "all") &&
           view_derive(v, v, p, (view_change){.selectors = all});
}

static void fill_table(filler *f, view v, size_t index)
{
    sql_table *t = &f->schema->tables.items[index];
    pool *p = pool_create(v.job, "rows for SQLite");
    question asked = f->questions[index];
    row_sink *rows = !p           ? NULL
                     : t->scanned ? scanned_table_sink(p, t)
                                  : inserter_create(p, f->schema->database, t);
    id_shifter shifter;
    asked.sink = rows ? with_unique_ids(f, t, rows, &shifter) : NULL;
    const bool lacks_threads = !t->is_list && !t->analysis->all_threads && !v.selection->by_user;
    if (rows && (!lacks_threads || choose_all_threads(&v, p)) && ask(&v, p, asked) && !t->scanned)
        inserter_flush(rows);
    pool_destroy(p);
}

static void fill_table_if_possible(filler *f, view v, size_t index)
{
    job *outer = v.job, own;
    job_begin_within(&own, outer);
    v.job = &own;
    fill_table(f, v, index);
    if (own.failure == FAIL_USAGE || own.failure == FAIL_NO_MATCH)
        job_release(&own);
    else
        job_end_within(&own, outer);
}

/* A file that fails is left out whole. */
static void take_back_rows(const filler *f)
{
    for (size_t i = 0; i < f->schema->tables.count && !job_failed(&f->query->job); i++) {
        sql_table *t = &f->schema->tables.items[i];
        if (t->scanned) {
            scanned_table_take_back(t, f->rows_before[i]);
            continue;
        }
        t->row_count = f->rows_before[i];
        database_execute(f->schema->database, "DELETE FROM %s%s WHERE rowid > %lld", t->name,
                         sql_table_suffix(t), (long long)t->row_count);
    }
}

static bool fill_from_file(const plan *asked, view *v, file_answers *answered)
{
    (void)answered;
    filler *f = asked->state;
    job *j = v->job;
    f->stacks_before = f->last_stack;
    if (v->trace->facts.format == FORMAT_HEAPPROFILE)
        return job_fail(j, FAIL_USAGE, "a heap profile has no times, so SQL has only its stat");
    for (size_t i = 0; i < f->schema->tables.count; i++)
        f->rows_before[i] = f->schema->tables.items[i].row_count;
    const bool only_steps = asked->logs_are_beside_traces && v->trace->producer == PRODUCER_NINJA;
    for (size_t i = 0; i < f->schema->tables.count && !job_failed(j); i++)
        if (needs_trace(&f->schema->tables.items[i]) &&
            (!only_steps || question_is_of_steps(&f->questions[i])))
            (f->schema->tables.items[i].may_stay_empty ? fill_table_if_possible : fill_table)(f, *v,
                                                                                              i);
    if (job_failed(j))
        take_back_rows(f);
    return !job_failed(j);
}

/* The pass keeps nothing for a column that is not used. */
static void plan_for_table(plan *asked, const sql_table *t, const question *own)
{
    need_set for_unused = 0;
    for (size_t i = 0; i < t->column_count; i++) {
        const column *c = sql_column(t, i);
        *(sql_table_uses(t, i) ? &asked->needs : &for_unused) |= c->needs;
        asked->needs_whole_args |= sql_table_uses(t, i) && c->role == ROLE_ARGS;
    }
    asked->needs |= question_needs(own) & ~for_unused;
    asked->features |= question_features(own);
    asked->visit_takes_steps |= question_is_of_steps(own);
    asked->all_threads |= !t->is_list || t->analysis->all_threads;
}

/* --name and --min act on the tables of the `list` kinds, as they do on `list`. */
static bool choose_rows(const filler *f)
{
    query *q = f->query;
    bool lists = false;
    for (size_t i = 0; i < f->schema->tables.count; i++) {
        const sql_table *t = &f->schema->tables.items[i];
        if (!t->is_list || !t->is_used)
            continue;
        if (!query_choose_rows(q, &q->options, &f->questions[i]))
            return false;
        f->questions[i].choice.limit = 0;
        f->questions[i].choice.keep_heaviest = false;
        lists = true;
    }
    const char *reason = "it acts only on the list_ tables; use WHERE";
    return lists || ((!q->options.name || warn_of_unused_flag(q, "name", reason)) &&
                     (q->options.analysis.min == UNKNOWN || warn_of_unused_flag(q, "min", reason)));
}

bool fill_tables(query *q, sql_schema *s)
{
    filler f = {q, s, POOL_ARRAY(q->pool, question, s->tables.count),
                POOL_ARRAY(q->pool, int64_t, s->tables.count)};
    plan asked = {.query = q, .state = &f};
    question stat = {&stat_row, &q->options.analysis};
    for (size_t i = 0; f.questions && i < s->tables.count; i++) {
        sql_table *t = &s->tables.items[i];
        f.questions[i] = (question){t->analysis, &q->options.analysis};
        if (needs_trace(t)) {
            plan_for_table(&asked, t, &f.questions[i]);
            asked.visit = fill_from_file;
        } else if (t->is_used) {
            f.stat = t;
            asked.questions = &stat;
            asked.question_count = 1;
            asked.gather = add_stat_row;
        }
    }
    if (!f.stat)
        asked.visit = fill_from_file;
    if (options_has(&q->options, "bucket"))
        q->options.analysis.timeline_buckets = 0;
    return f.questions && f.rows_before && query_single_range(q, &stat.range) && choose_rows(&f) &&
           database_execute(s->database, "BEGIN") && schema_create_tables(s) &&
           plan_run_on_inputs(&asked) && database_take_memory(s->database) &&
           schema_create_indexes(s) && database_execute(s->database, "COMMIT");
}
