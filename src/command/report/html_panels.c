#include "command/report/html_panels.h"

#include "analysis/registry.h"
#include "base/shell.h"
#include "base/url.h"
#include "query/range_finder.h"
#include "query/totals.h"
#include "render/cells.h"
#include "render/flame.h"

enum {
    BUCKETS = 240,
    PARTS = 24, /* equal stretches of the timeline, which can be chosen too */
    MOST_OTHER_THREADS = 8,
    MOST_TIMINGS = 8,
    MOST_PAIRS = 24, /* of one timing */
    FRAMES_OF_THREAD = 2000,
    FRAMES_OF_EVENT = 600,
    FUNCTIONS_OF_VIEW = 150,
    LONGEST_LABEL = 80,
    LONGEST_WORDS = 2000,
};

/* Each view costs a replay. Past this many records in all, a huge trace gets fewer views. */
#define REPLAY_BUDGET INT64_C(1000000000)

typedef struct {
    const char *kind;
    const analysis *list;
    const char *name_column;
    size_t rows, views; /* the longest; another thread gets a fifth of each */
} lane;

/* In the order in which their views are worth having. */
static const lane lanes[] = {
    {"task", &list_tasks, "trigger", 200, 30}, {"input", &list_inputs, "type", 100, 10},
    {"timing", &list_spans, "name", 200, 20},  {"mark", &list_marks, "name", 200, 0},
    {"gc", &list_gc, "name", 400, 0},
};

typedef struct {
    analysis_options settings;
    table **tables;
    view *view;
    job *job;
    pool *pool;
    int64_t thread, replay_budget;
    buffer id, name, detail;
} view_maker;

static cell label_of(buffer *scratch, str text)
{
    return cell_text(abridged(scratch, text, LONGEST_LABEL));
}

static table *table_for(const view_maker *c, const analysis *a, size_t limit)
{
    const total asked = total_of(a, NULL, limit);
    return analysis_table(c->job, a, &c->settings, &asked.question.choice);
}

/* Views */

static void copy_rows(view_maker *c, table *from)
{
    table_cursor cursor = table_open(from);
    for (const cell *row; (row = table_next(&cursor));) {
        cell copy[TREE_COLUMN_COUNT];
        for (size_t i = 0; i < TREE_COLUMN_COUNT; i++) {
            copy[i] = table_cell(from, row, tree_columns[i].name);
            if (copy[i].text.ptr)
                copy[i].text = abridged(tree_columns[i].type == COLUMN_URL ? &c->detail : &c->name,
                                        copy[i].text, LONGEST_NAME);
        }
        table_add(c->tables[PAGE_ROWS], copy);
    }
}

static int64_t replay_cost(const view *v, bool of_samples)
{
    uint64_t records = 0;
    for (size_t id = 0; id < v->trace->threads.count; id++)
        if (v->selection->chosen[id])
            records += of_samples ? v->trace->threads.items[id].samples
                                  : v->trace->threads.items[id].events;
    return (int64_t)records;
}

/* `within` narrows the report's own range, and may be NULL. */
static bool add_view(view_maker *c, str id, range *within)
{
    const bool sampled = selection_has_any_samples(c->view->selection);
    if (within && c->replay_budget < 0)
        return false;
    c->replay_budget -= replay_cost(c->view, sampled);
    pool *p = pool_create(c->job, "call-tree nodes");
    const analysis *used[] = {sampled ? &sample_tree : &slice_tree,
                              sampled ? &top_functions : &top_events};
    const size_t frames = within ? FRAMES_OF_EVENT : FRAMES_OF_THREAD;
    /* The tree of samples leaves its analysis unmerged and in no order. */
    table *found[] = {table_for(c, used[0], sampled ? 0 : frames),
                      table_for(c, used[1], FUNCTIONS_OF_VIEW)};
    table *tree = sampled ? table_for(c, used[0], frames) : found[0];
    view narrowed = *c->view;
    if (within) {
        narrowed.range = range_intersect(p, c->view->range, within);
        narrowed.range_text = id.ptr;
    }
    path_tree paths;
    path_tree_init(&paths, p);
    if (job_failed(c->job) || !analyses_run(&narrowed, &c->settings, used, found, 2) ||
        (sampled && !(path_tree_add_rows(&paths, found[0]) && path_tree_write(&paths, tree))))
        return false;
    table_add(c->tables[PAGE_VIEWS],
              (cell[]){cell_number(c->thread), cell_text(id), cell_number(found[0]->whole),
                       cell_number((int64_t)table_row_count(tree)),
                       cell_number((int64_t)table_omitted(tree)),
                       cell_number((int64_t)table_row_count(found[1])),
                       cell_number((int64_t)table_omitted(found[1]))});
    copy_rows(c, tree);
    copy_rows(c, found[1]);
    table_destroy(sampled ? tree : NULL);
    table_destroy(found[0]);
    table_destroy(found[1]);
    pool_destroy(p);
    return !job_failed(c->job);
}

/* Its id is c->id. */
static void add_view_between(view_maker *c, int64_t start, int64_t end)
{
    pool *p = pool_create(c->job, "ranges");
    range *within = range_create(p);
    if (within && end > start && range_add(within, start, end))
        add_view(c, buffer_str(&c->id), within);
    pool_destroy(p);
}

/* Events */

/* Its id is c->id. `start` counts from time zero. */
static void add_event(view_maker *c, bool shared, const char *kind, int64_t start, int64_t dur,
                      str name, str detail)
{
    table_add(c->tables[PAGE_EVENTS],
              (cell[]){shared ? NULL_CELL : cell_number(c->thread), cell_text(str_of(kind)),
                       cell_text(buffer_str(&c->id)), cell_number(start), cell_number(dur),
                       label_of(&c->name, name), label_of(&c->detail, detail)});
}

/* An id that is too long, or that the page would have to spell out, gives way to its times. */
static void identify(view_maker *c, const table *t, const cell *row)
{
    const str id = table_text(t, row, "id");
    const int64_t start = table_number(t, row, "start_us");
    c->id.len = 0;
    add_visible(&c->id, str_first(id, LONGEST_LABEL));
    if (!str_equal(buffer_str(&c->id), id) && buffer_set(&c->id, STR("")))
        range_spec_write_times(&c->id, start, sum_capped(start, table_number(t, row, "dur_us")));
}

static size_t share_of_thread(const view_maker *c, size_t count)
{
    return c->thread ? count / 5 : count;
}

static void add_lane(view_maker *c, const lane *own, table *rows)
{
    const bool shared = own->list->all_threads;
    const size_t views = share_of_thread(c, own->views);
    table *longest = analysis_table(c->job, own->list, &c->settings,
                                    &(row_choice){.sort = "dur_us", .limit = views});
    table_cursor cursor = table_open(rows);
    for (const cell *row; longest && (row = table_next(&cursor));) {
        identify(c, rows, row);
        add_event(c, shared, own->kind, table_number(rows, row, "start_us"),
                  table_number(rows, row, "dur_us"), table_text(rows, row, own->name_column),
                  table_text(rows, row, "function"));
        if (views)
            table_add(longest, row);
    }
    if (table_omitted(rows))
        table_add(c->tables[PAGE_OMITTED], (cell[]){shared ? NULL_CELL : cell_number(c->thread),
                                                    cell_text(str_of(own->kind)),
                                                    cell_number((int64_t)table_omitted(rows))});
    cursor = longest ? table_open(longest) : (table_cursor){0};
    for (const cell *row; (row = table_next(&cursor));) {
        const int64_t start =
            time_clamp(sum_capped(c->view->trace->zero, table_number(rows, row, "start_us")));
        identify(c, rows, row);
        add_view_between(c, start, time_clamp(sum_known(start, table_number(rows, row, "dur_us"))));
    }
    table_destroy(longest);
}

/* All occurrences of a timing together. Pairs of marks are in no list, so they are drawn from here.
 */
static void add_timing(view_maker *c, str name)
{
    pool *p = pool_create(c->job, "ranges");
    const range_spec *spec = p ? range_spec_parse(p, name) : NULL;
    view found = *c->view;
    if (!spec || !view_set_range(&found, p, spec, &c->settings) || !buffer_set(&c->id, name))
        return;
    const bool has_view = (spec->has_two_ends || found.occurrences.count > 1) &&
                          add_view(c, buffer_str(&c->id), found.range);
    for (uint64_t i = 0; has_view && spec->has_two_ends && i < found.range->count; i++) {
        const stretch pair = range_stretch(found.range, i);
        if (i == MOST_PAIRS) {
            table_add(c->tables[PAGE_OMITTED],
                      (cell[]){NULL_CELL, cell_text(STR("pair")),
                               cell_number((int64_t)(found.range->count - i))});
            break;
        }
        if (range_overlaps(c->view->range, pair.start, pair.end))
            add_event(c, true, "timing", pair.start - found.trace->zero, pair.end - pair.start,
                      name, STR(""));
    }
    pool_destroy(p);
}

static void add_timings(view_maker *c)
{
    const analysis *a = &top_timings;
    table *timings = table_for(c, a, MOST_TIMINGS);
    if (!timings || !analyses_run(c->view, &c->settings, &a, &timings, 1))
        return;
    table_cursor cursor = table_open(timings);
    for (const cell *row; (row = table_next(&cursor));)
        if (table_text(timings, row, "name").len <= 2 * (size_t)LONGEST_LABEL)
            add_timing(c, table_text(timings, row, "name"));
    table_destroy(timings);
}

static void add_parts(view_maker *c)
{
    const int64_t first = view_start(c->view), length = view_end(c->view) - first;
    if (c->replay_budget <
        PARTS * replay_cost(c->view, selection_has_any_samples(c->view->selection)))
        return;
    for (int part = 0; part < PARTS; part++) {
        const int64_t start = range_time_at(c->view->range, first + scale_by(length, part, PARTS)),
                      end =
                          range_time_at(c->view->range, first + scale_by(length, part + 1, PARTS));
        c->id.len = 0;
        buffer_printf(&c->id, "part@%d", part + 1);
        add_event(c, false, "part", start - c->view->trace->zero, end - start, STR(""), STR(""));
        add_view_between(c, start, end);
    }
}

/* Threads */

static void add_buckets(view_maker *c, table *buckets)
{
    table *out = c->tables[PAGE_TIMELINE];
    cell *copy = table_copy_row(c->pool, out, NULL);
    table_cursor cursor = table_open(buckets);
    for (const cell *row; copy && (row = table_next(&cursor));) {
        copy[0] = cell_number(c->thread);
        for (size_t i = 1; i < out->column_count; i++)
            copy[i] = table_cell(buckets, row, out->columns[i].name);
        table_add(out, copy);
    }
}

/* Of the threads that the selection has now. */
static void add_timeline(view_maker *c)
{
    const analysis *used[1 + COUNT_OF(lanes)] = {&list_timeline};
    table *found[1 + COUNT_OF(lanes)] = {table_for(c, &list_timeline, 0)};
    const lane *lane_at[1 + COUNT_OF(lanes)];
    size_t count = 1;
    for (const lane *own = lanes; own < lanes + COUNT_OF(lanes); own++) {
        if (c->thread && own->list->all_threads)
            continue;
        lane_at[count] = own;
        used[count] = own->list;
        found[count++] = table_for(c, own->list, share_of_thread(c, own->rows));
    }
    if (job_failed(c->job) || !analyses_run(c->view, &c->settings, used, found, count))
        return;
    add_buckets(c, found[0]);
    for (size_t i = 1; i < count; i++)
        add_lane(c, lane_at[i], found[i]);
    if (c->thread == 0 && table_row_count(found[0])) {
        add_timings(c);
        add_parts(c);
    }
    while (count--)
        table_destroy(found[count]);
}

/* `words` are the files and selectors of a command about it. `thread` may be NO_ID. */
static void add_thread_row(view_maker *c, uint32_t thread, int64_t busy, buffer *words)
{
    const trace *t = c->view->trace;
    buffer label = {.pool = c->pool};
    if (thread == NO_ID) {
        buffer_printf(&label, "%zu threads together", c->view->selection->chosen_count);
    } else {
        const thread_info *info = &t->threads.items[thread];
        const str owner = info->url.len ? url_short(info->url) : trace_process_of(t, thread)->name;
        c->id.len = 0;
        buffer_printf(&c->id, "%s:%s", trace_pid(t, thread).ptr, trace_tid(t, thread).ptr);
        buffer_printf(&label, "%s%s%s%s%.*s", info->name.ptr ? info->name.ptr : "",
                      info->name.len ? " " : "", c->id.bytes ? c->id.bytes : "",
                      owner.len ? ", " : "", STR_ARG(owner));
        if (t->thread_order.count > 1 && (c->thread || !c->view->selection->by_user) &&
            buffer_add_str(words, STR(" -t")))
            shell_add_word(words, buffer_str(&c->id));
    }
    table_add(c->tables[PAGE_THREADS],
              (cell[]){label_of(&c->name, buffer_str(&label)), cell_number(busy),
                       cell_text(words->len <= LONGEST_WORDS ? buffer_str(words) : STR(" FILE"))});
}

static uint32_t thread_in_row(const trace *t, const table *threads, const cell *row)
{
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t id = t->thread_order.items[i];
        if (str_equal(trace_pid(t, id), table_text(threads, row, "pid")) &&
            str_equal(trace_tid(t, id), table_text(threads, row, "tid")))
            return id;
    }
    return NO_ID;
}

/* The selection is changed in place, since a new one would fail where --focus matches nothing. */
static void add_other_threads(view_maker *c, uint32_t only_chosen)
{
    const trace *t = c->view->trace;
    const analysis *a = &list_threads;
    table *busiest = table_for(c, a, 0);
    bool *alone = POOL_ARRAY(c->pool, bool, t->threads.count);
    if (!busiest || !alone || !analyses_run(c->view, &c->settings, &a, &busiest, 1))
        return;
    selection *s = c->view->selection;
    bool *const chosen = s->chosen;
    const size_t chosen_count = s->chosen_count;
    int64_t left_out = 0;
    s->chosen = alone;
    s->chosen_count = 1;
    table_cursor cursor = table_open(busiest);
    for (const cell *row; (row = table_next(&cursor)) && table_number(busiest, row, "busy_us");) {
        if (c->thread == MOST_OTHER_THREADS) {
            left_out++;
            continue;
        }
        const uint32_t id = thread_in_row(t, busiest, row);
        if (id == NO_ID || id == only_chosen || (!chosen[id] && t->threads.items[id].repeats_work))
            continue;
        buffer words = {.pool = c->pool};
        shell_add_word(&words, strcmp(t->job->path, "-") == 0 ? STR("FILE") : str_of(t->job->path));
        c->thread++;
        alone[id] = true;
        add_thread_row(c, id, table_number(busiest, row, "busy_us"), &words);
        add_view(c, STR(""), NULL);
        add_timeline(c);
        alone[id] = false;
    }
    table_close(&cursor);
    s->chosen = chosen;
    s->chosen_count = chosen_count;
    if (left_out)
        table_add(c->tables[PAGE_OMITTED],
                  (cell[]){NULL_CELL, cell_text(STR("thread")), cell_number(left_out)});
}

static bool visit(const plan *asked, view *v, file_answers *answered)
{
    (void)answered;
    page_views *views = asked->query->state;
    job *j = v->trace->job;
    if (views->visited)
        return true;
    views->visited = true;
    pool *p = pool_create(j, "views of the page");
    view_maker c = {.settings = asked->query->options.analysis,
                    .tables = views->tables,
                    .view = v,
                    .job = j,
                    .pool = p,
                    .replay_budget = REPLAY_BUDGET,
                    .id.pool = p,
                    .name.pool = p,
                    .detail.pool = p};
    c.settings.timeline_buckets = BUCKETS;
    c.settings.min = UNKNOWN;
    uint32_t only_chosen = NO_ID;
    for (uint32_t id = 0; id < v->trace->threads.count; id++)
        if (v->selection->chosen[id] && v->selection->chosen_count == 1)
            only_chosen = id;
    /* What a replay warns of has been counted once. */
    const warning_set warnings = j->warnings;
    buffer words = {.pool = p};
    if (!p || !buffer_set(&words, str_of(asked->query->result.rerun)))
        return false;
    add_thread_row(&c, only_chosen, UNKNOWN, &words);
    add_timeline(&c);
    add_other_threads(&c, only_chosen);
    j->warnings = warnings;
    pool_destroy(p);
    return !job_failed(j);
}

static const column thread_columns[] = {
    {"name", COLUMN_TEXT}, {"busy_us", COLUMN_TIME}, {"words", COLUMN_TEXT}};
static const column bucket_columns[] = {
    {"thread", COLUMN_INTEGER},    {"start_us", COLUMN_MOMENT},   {"dur_us", COLUMN_TIME},
    {"busy_us", COLUMN_TIME},      {"scripting_us", COLUMN_TIME}, {"gc_us", COLUMN_TIME},
    {"rendering_us", COLUMN_TIME}, {"painting_us", COLUMN_TIME}};
static const column event_columns[] = {{"thread", COLUMN_INTEGER}, {"kind", COLUMN_TEXT},
                                       {"id", COLUMN_TEXT},        {"start_us", COLUMN_MOMENT},
                                       {"dur_us", COLUMN_TIME},    {"name", COLUMN_TEXT},
                                       {"function", COLUMN_TEXT}};
static const column omitted_columns[] = {
    {"thread", COLUMN_INTEGER}, {"kind", COLUMN_TEXT}, {"count", COLUMN_INTEGER}};
static const column view_columns[] = {{"thread", COLUMN_INTEGER},
                                      {"id", COLUMN_TEXT},
                                      {"whole_us", COLUMN_TIME},
                                      {"frames", COLUMN_INTEGER},
                                      {"frames_omitted", COLUMN_INTEGER},
                                      {"functions", COLUMN_INTEGER},
                                      {"functions_omitted", COLUMN_INTEGER}};

static const struct {
    const char *name;
    const column *columns;
    size_t column_count;
} sections[PAGE_TABLES] = {
    [PAGE_THREADS] = {"page threads", COLUMNS(thread_columns)},
    [PAGE_TIMELINE] = {"page timeline", COLUMNS(bucket_columns)},
    [PAGE_EVENTS] = {"page events", COLUMNS(event_columns)},
    [PAGE_OMITTED] = {"page omitted", COLUMNS(omitted_columns)},
    [PAGE_VIEWS] = {"page views", COLUMNS(view_columns)},
    [PAGE_ROWS] = {"page rows", COLUMNS(tree_columns)},
};

bool page_views_ask(page_views *views, plan *asked)
{
    query *q = asked->query;
    *views = (page_views){0};
    if (q->options.inputs.count != 1 || q->options.files_from)
        return true;
    for (size_t i = 0; i < PAGE_TABLES; i++)
        views->tables[i] =
            table_create(&q->job, sections[i].columns, sections[i].column_count, NULL);
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        asked->needs |= lanes[i].list->needs;
    asked->needs |= sample_tree.needs | slice_tree.needs | top_events.needs;
    asked->visit = visit;
    asked->query->state = views;
    return !job_failed(&q->job);
}

bool page_views_add_sections(const page_views *views, query *q)
{
    for (size_t i = 0; views->visited && table_row_count(q->result.inputs) == 1 && i < PAGE_TABLES;
         i++)
        if (!query_add_section(q, sections[i].name, views->tables[i]))
            return false;
    return true;
}
