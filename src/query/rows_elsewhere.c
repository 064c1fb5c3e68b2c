#include "query/rows_elsewhere.h"

#include <stdlib.h>

#include "base/shell.h"
#include "index/answers.h"

enum { LONGEST_THREAD_NAME = 100 };

typedef struct {
    uint64_t size; /* its events and samples */
    uint32_t place, thread;
} candidate;

typedef struct {
    const plan *asked;
    const view *view;
    question question;
    pool *pool;
    VEC(candidate) others; /* the largest first */
} search;

/* The choice of rows that add up is made after all files, so only its name applies to one. */
static row_choice choice_for(const plan *asked, const analysis *a)
{
    row_choice choice = a->combine == COMBINE_APPEND
                            ? asked->questions[0].choice
                            : (row_choice){.name = asked->query->options.name};
    choice.limit = 1;
    return choice;
}

static bool has_row_named(const plan *asked, table *rows)
{
    const row_choice choice = {.name = asked->query->options.name, .limit = 1};
    table *named = table_create(pool_job(rows->pool), rows->columns, rows->column_count, &choice);
    table_cursor c = table_open(rows);
    for (const cell *row; named && named->offered == 0 && (row = table_next(&c));)
        table_add(named, row);
    table_close(&c);
    const bool found = !named || named->offered;
    table_destroy(named);
    return found;
}

/* Among several, another file may have rows, and the search would be for nothing. */
bool is_only_file(const options *o, const char *path)
{
    return o->inputs.count == 1 && !o->files_from && strcmp(o->inputs.items[0], path) == 0;
}

bool plan_found_nothing(const plan *asked, const file_answers *answered)
{
    const query *q = asked->query;
    if (!has_room_for(&q->options, ROOM_FOR_HINTS) || q->command->layouts[FORMAT_TEXT].write ||
        q->command->write || !is_only_file(&q->options, answered->path) ||
        asked->question_count == 0)
        return false;
    const analysis *a = asked->questions[0].analysis;
    const bool is_chosen_later = a->combine != COMBINE_APPEND;
    if (a->combine == COMBINE_TREE || (is_chosen_later && q->options.analysis.min > 0))
        return false;
    return answered->answers[0]->offered == 0 ||
           (is_chosen_later && q->options.name && !has_row_named(asked, answered->answers[0]));
}

static int compare_candidates(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

static void list_others(search *s, pool *p)
{
    const trace *t = s->view->trace;
    for (uint32_t place = 0; place < t->thread_order.count; place++) {
        const uint32_t id = t->thread_order.items[place];
        const uint64_t size = t->threads.items[id].events + t->threads.items[id].samples;
        if (size && !s->view->selection->chosen[id])
            (void)VEC_PUSH(p, s->others, (candidate){size, place, id});
    }
    if (s->others.count)
        qsort(s->others.items, s->others.count, sizeof(candidate), compare_candidates);
}

/* Whether there would be rows in a view with that change. */
static bool has_rows_with(search *s, view_change change)
{
    /* What another view would warn of is no concern of the user's. */
    job trial;
    job_begin_within(&trial, s->view->job);
    pool *p = pool_create(&trial, "rows");
    s->question.choice = choice_for(s->asked, s->question.analysis);
    s->question.sink = NULL;
    change.job = &trial;
    view other;
    table *rows = NULL;
    const bool found = p && view_derive(&other, s->view, p, change) &&
                       find_answers(&other, p, &s->question, &rows, 1) && rows->offered;
    return job_end_within(&trial, s->view->job) && found;
}

/* Whether there would be rows if -t named the candidates from `first` up to `end`. */
static bool have_rows(search *s, size_t first, size_t end)
{
    uint32_t *threads = first < end ? POOL_ARRAY(s->pool, uint32_t, end - first) : NULL;
    for (size_t i = first; threads && i < end; i++)
        threads[i - first] = s->others.items[i].thread;
    return threads &&
           has_rows_with(s, (view_change){.threads = threads, .thread_count = end - first});
}

/* Names the selectors that left nothing of the rows that there are; or gives NULL. */
static const char *blame_selectors(search *s)
{
    const selectors *wanted = s->view->selection->selectors;
    const char *const given[] = {
        wanted->conditions.count ? "--where" : NULL, wanted->categories.count ? "--cat" : NULL,
        wanted->focus ? "--focus" : NULL, wanted->ignore ? "--ignore" : NULL,
        wanted->hide ? "--hide" : NULL};
    buffer words = {.pool = s->pool};
    for (size_t i = 0; i < COUNT_OF(given); i++)
        if (given[i])
            buffer_printf(&words, "%s%s", words.len ? " and " : "There are some without ",
                          given[i]);
    return words.len && has_rows_with(s, (view_change){.without_filters = true}) &&
                   buffer_add_char(&words, '.')
               ? words.bytes
               : NULL;
}

static const char *blame_range(search *s)
{
    const bool may_lie_outside = s->view->range_text && s->question.analysis != &list_path;
    return may_lie_outside && has_rows_with(s, (view_change){.without_range = true})
               ? "There are some outside the range."
               : NULL;
}

/* By halving, since some analyses take as long for one thread as for all. SIZE_MAX if none has. */
static size_t first_with_rows(search *s)
{
    size_t first = 0, end = s->others.count;
    if (!have_rows(s, first, end))
        return SIZE_MAX;
    while (end - first > 1) {
        const size_t middle = first + (end - first) / 2;
        if (have_rows(s, first, middle))
            end = middle;
        else
            first = middle;
    }
    return first;
}

static const char *describe(search *s, size_t found, pool *p)
{
    const trace *t = s->view->trace;
    const uint32_t thread = s->others.items[found].thread;
    const str name = t->threads.items[thread].name;
    const char *selector =
        pool_printf(p, "%s:%s", trace_pid(t, thread).ptr, trace_tid(t, thread).ptr);
    const bool more = have_rows(s, found + 1, s->others.count);
    buffer words = {.pool = p};
    if (name.len && name.len <= LONGEST_THREAD_NAME)
        buffer_printf(&words, "The thread %.*s has some: pass -t", STR_ARG(name));
    else
        buffer_add_str(&words, STR("Another thread has some: pass -t"));
    return selector && shell_add_word(&words, str_of(selector)) &&
                   buffer_printf(&words, "%s%s", more ? ", or -t all for others too" : "",
                                 s->view->selection->selectors->processes.count ? ", without -p"
                                                                                : "")
               ? words.bytes
               : NULL;
}

const char *find_rows_elsewhere(const plan *asked, view *v, const file_answers *answered, pool *p)
{
    const question instead = question_answered(asked->questions, answered);
    search s = {asked, v, asked->questions[0], p};
    if (answered->unchosen_threads)
        list_others(&s, p);
    size_t found = first_with_rows(&s);
    if (found == SIZE_MAX && s.question.analysis != instead.analysis) {
        s.question = instead;
        found = first_with_rows(&s);
    }
    if (found != SIZE_MAX)
        return describe(&s, found, p);
    const char *by_selectors = blame_selectors(&s);
    return by_selectors ? by_selectors : blame_range(&s);
}
