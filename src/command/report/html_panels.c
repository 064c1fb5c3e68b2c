#include "command/report/html_panels.h"

#include "analysis/native.h"
#include "analysis/registry.h"
#include "base/shell.h"
#include "base/url.h"
#include "combine/sum.h"
#include "command/report/report.h"
#include "query/range_finder.h"
#include "render/cells.h"
#include "render/html_data.h"

enum {
    BUCKETS = 240,
    PARTS = 24, /* equal stretches of the timeline, which can be chosen too */
    MOST_OTHER_THREADS = 8,
    MOST_TIMINGS = 8,
    MOST_PAIRS = 24, /* of one timing */
    FRAMES_OF_THREAD = 2000,
    FRAMES_OF_EVENT = 600,
    FUNCTIONS_OF_PANEL = 150,
    LONGEST_LABEL = 80,
    LONGEST_WORDS = 2000,
};

/* Each panel costs a replay. Past this many records in all, a huge trace gets fewer panels. */
#define REPLAY_BUDGET INT64_C(1000000000)

/* One row of the timeline, which draws the events of a list. */
typedef struct {
    const char *kind;
    const analysis *list;
    column_role named_by;
    size_t rows, panels; /* how many of the longest are drawn, and have a panel; for other threads
                            than the chosen, a fifth */
} track;

/* In the order in which their panels are worth having. */
static const track tracks[] = {
    {"task", &list_tasks, ROLE_TRIGGER, 200, 30}, {"input", &list_inputs, ROLE_TRIGGER, 100, 10},
    {"timing", &list_spans, ROLE_NAME, 200, 20},  {"mark", &list_marks, ROLE_NAME, 200, 0},
    {"gc", &list_gc, ROLE_NAME, 400, 0},
};

typedef struct {
    analysis_options settings;
    table **tables;
    view *view;
    job *job;
    pool *pool;
    int64_t thread; /* the current row of TABLE_OF_THREADS */
    int64_t replay_budget;
    buffer id, name, detail; /* scratch space */
} panel_maker;

static cell label_of(buffer *scratch, str text)
{
    return cell_text(abridged(scratch, text, LONGEST_LABEL));
}

static table *table_for(const panel_maker *c, const analysis *a, size_t limit)
{
    const total asked = total_of(a, NULL, limit);
    return analysis_table(c->job, a, &c->settings, &asked.question.choice);
}

/* Panels */

static void copy_rows(panel_maker *c, table *from)
{
    table_cursor cursor = table_open(from);
    for (const cell *row; (row = table_next(&cursor));) {
        cell copy[NATIVE_TREE_COLUMN_COUNT];
        for (size_t i = 0; i < NATIVE_TREE_COLUMN_COUNT; i++) {
            copy[i] = role_cell(from, row, tree_columns[i].role);
            if (copy[i].text.ptr)
                copy[i].text = abridged(tree_columns[i].type == COLUMN_URL ? &c->detail : &c->name,
                                        copy[i].text, LONGEST_NAME);
        }
        table_add(c->tables[TABLE_OF_PANEL_ROWS], copy);
    }
}

static int64_t replay_cost(const view *v, bool of_samples)
{
    uint64_t records = 0;
    for (size_t id = 0; id < v->trace->threads.count; id++)
        if (v->selection->chosen[id])
            records += (of_samples ? v->trace->threads.items[id].samples : 0) +
                       v->trace->threads.items[id].events;
    return (int64_t)records;
}

static bool add_up(const analysis *a, table *rows, table *sums)
{
    combiner sum;
    return combiner_init(&sum, a->combine, sums) && combiner_add(&sum, rows) &&
           combiner_finish(&sum, false);
}

/* `within` narrows the report's own range, and may be NULL. */
static bool add_panel(panel_maker *c, str id, range *within)
{
    const bool sampled = selection_has_any_samples(c->view->selection);
    if (within && c->replay_budget < 0)
        return false;
    c->replay_budget -= replay_cost(c->view, sampled);
    pool *p = pool_create(c->job, "call-tree nodes");
    const analysis *used[] = {sampled ? &native_tree : &slice_tree,
                              sampled ? &native_functions : &top_events};
    const size_t frames = within ? FRAMES_OF_EVENT : FRAMES_OF_THREAD;
    /* The rows of slice_tree come summed already, and may be too many to hold twice.
     */
    table *found[] = {table_for(c, used[0], sampled ? 0 : frames),
                      analysis_table(c->job, used[1], &c->settings, NULL)};
    table *tree = sampled ? table_for(c, used[0], frames) : found[0];
    table *functions = table_for(c, used[1], FUNCTIONS_OF_PANEL);
    view narrowed = *c->view;
    if (within) {
        narrowed.range = range_intersect(p, c->view->range, within);
        narrowed.range_text = id.ptr;
    }
    if (job_failed(c->job) || !analyses_run(&narrowed, &c->settings, used, found, 2) ||
        (sampled && !add_up(used[0], found[0], tree)) || !add_up(used[1], found[1], functions))
        return false;
    table_add(c->tables[TABLE_OF_PANELS],
              (cell[]){cell_number(c->thread), cell_text(id), cell_number(found[0]->whole),
                       cell_number((int64_t)table_row_count(tree)),
                       cell_number((int64_t)table_omitted(tree)),
                       cell_number((int64_t)table_row_count(functions)),
                       cell_number((int64_t)table_omitted(functions))});
    copy_rows(c, tree);
    copy_rows(c, functions);
    table_destroy(functions);
    table_destroy(sampled ? tree : NULL);
    table_destroy(found[0]);
    table_destroy(found[1]);
    pool_destroy(p);
    return !job_failed(c->job);
}

static void add_panel_between(panel_maker *c, str id, int64_t start, int64_t end)
{
    pool *p = pool_create(c->job, "ranges");
    range *within = range_create(p);
    if (within && end > start && range_add(within, start, end))
        add_panel(c, id, within);
    pool_destroy(p);
}

/* Events */

/* `id` is the range that chooses the event. `start` counts from time zero. A shared event is drawn
 * for every thread. */
static void add_event(panel_maker *c, bool shared, const char *kind, str id, int64_t start,
                      int64_t dur, str name, str detail)
{
    table_add(c->tables[TABLE_OF_EVENTS],
              (cell[]){shared ? NULL_CELL : cell_number(c->thread), cell_text(str_of(kind)),
                       cell_text(id), cell_number(start), cell_number(dur),
                       label_of(&c->name, name), label_of(&c->detail, detail)});
}

/* The range that chooses the row: its id, or its start and end if the id is too long or has control
 * characters. It lasts until the next use of c->id. */
static str range_of_row(panel_maker *c, const table *t, const cell *row)
{
    const str id = role_text(t, row, ROLE_ID);
    const int64_t start = role_number(t, row, ROLE_START);
    c->id.len = 0;
    add_visible(&c->id, str_first(id, LONGEST_LABEL));
    if (!str_equal(buffer_str(&c->id), id) && buffer_set(&c->id, STR("")))
        range_spec_write_times(&c->id, start,
                               sum_capped(start, role_number(t, row, ROLE_DURATION)));
    return buffer_str(&c->id);
}

static size_t share_of_thread(const panel_maker *c, size_t count)
{
    return c->thread ? count / 5 : count;
}

static void add_track(panel_maker *c, const track *own, table *rows)
{
    const bool shared = own->list->all_threads;
    const size_t panels = share_of_thread(c, own->panels);
    table *longest =
        analysis_table(c->job, own->list, &c->settings,
                       &(row_choice){.sort = analysis_order(own->list).weight, .limit = panels});
    table_cursor cursor = table_open(rows);
    for (const cell *row; longest && (row = table_next(&cursor));) {
        add_event(c, shared, own->kind, range_of_row(c, rows, row),
                  role_number(rows, row, ROLE_START), role_number(rows, row, ROLE_DURATION),
                  role_text(rows, row, own->named_by), role_text(rows, row, ROLE_FUNCTION));
        if (panels)
            table_add(longest, row);
    }
    if (table_omitted(rows))
        table_add(c->tables[TABLE_OF_OMITTED], (cell[]){shared ? NULL_CELL : cell_number(c->thread),
                                                        cell_text(str_of(own->kind)),
                                                        cell_number((int64_t)table_omitted(rows))});
    cursor = longest ? table_open(longest) : (table_cursor){0};
    for (const cell *row; (row = table_next(&cursor));) {
        const int64_t start =
            time_clamp(sum_capped(c->view->trace->zero, role_number(rows, row, ROLE_START)));
        add_panel_between(c, range_of_row(c, rows, row), start,
                          time_clamp(sum_known(start, role_number(rows, row, ROLE_DURATION))));
    }
    table_destroy(longest);
}

/* Adds a panel for all occurrences of a timing together; its name is a range that -r takes. Pairs
 * of marks are in no list, so their events are added here too. */
static void add_timing(panel_maker *c, str name)
{
    pool *p = pool_create(c->job, "ranges");
    const range_spec *spec = p ? range_spec_parse(p, name) : NULL;
    view found = *c->view;
    if (!spec || !view_set_range(&found, p, spec, &c->settings) || !buffer_set(&c->id, name))
        return;
    const bool has_panel = (spec->has_two_ends || found.occurrences.count > 1) &&
                           add_panel(c, buffer_str(&c->id), found.range);
    for (uint64_t i = 0; has_panel && spec->has_two_ends && i < found.range->count; i++) {
        const stretch pair = range_stretch(found.range, i);
        if (i == MOST_PAIRS) {
            table_add(c->tables[TABLE_OF_OMITTED],
                      (cell[]){NULL_CELL, cell_text(STR("pair")),
                               cell_number((int64_t)(found.range->count - i))});
            break;
        }
        if (range_overlaps(c->view->range, pair.start, pair.end))
            add_event(c, true, "timing", buffer_str(&c->id), pair.start - found.trace->zero,
                      pair.end - pair.start, name, STR(""));
    }
    pool_destroy(p);
}

static void add_timings(panel_maker *c)
{
    const analysis *a = &top_timings;
    table *timings = table_for(c, a, MOST_TIMINGS);
    if (!timings || !analyses_run(c->view, &c->settings, &a, &timings, 1))
        return;
    table_cursor cursor = table_open(timings);
    for (const cell *row; (row = table_next(&cursor));)
        if (role_text(timings, row, ROLE_NAME).len <= 2 * (size_t)LONGEST_LABEL)
            add_timing(c, role_text(timings, row, ROLE_NAME));
    table_destroy(timings);
}

static void add_parts(panel_maker *c)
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
        add_event(c, false, "part", buffer_str(&c->id), start - c->view->trace->zero, end - start,
                  STR(""), STR(""));
        add_panel_between(c, buffer_str(&c->id), start, end);
    }
}

/* Threads */

static void add_buckets(panel_maker *c, table *buckets)
{
    table_cursor cursor = table_open(buckets);
    for (const cell *row; (row = table_next(&cursor));)
        table_add(c->tables[TABLE_OF_BUCKETS],
                  (cell[]){cell_number(c->thread), row[BUCKET_START], row[BUCKET_DUR],
                           row[BUCKET_BUSY], row[BUCKET_SCRIPTING], row[BUCKET_GC],
                           row[BUCKET_RENDERING], row[BUCKET_PAINTING]});
}

/* The buckets and tracks of the threads that c->view selects. */
static void add_timeline(panel_maker *c)
{
    const analysis *used[1 + COUNT_OF(tracks)] = {&list_timeline};
    table *found[1 + COUNT_OF(tracks)] = {table_for(c, &list_timeline, 0)};
    const track *track_at[1 + COUNT_OF(tracks)];
    size_t count = 1;
    for (const track *own = tracks; own < tracks + COUNT_OF(tracks); own++) {
        if (c->thread && own->list->all_threads)
            continue;
        track_at[count] = own;
        used[count] = own->list;
        found[count++] = table_for(c, own->list, share_of_thread(c, own->rows));
    }
    if (job_failed(c->job) || !analyses_run(c->view, &c->settings, used, found, count))
        return;
    add_buckets(c, found[0]);
    for (size_t i = 1; i < count; i++)
        add_track(c, track_at[i], found[i]);
    if (c->thread == 0 && table_row_count(found[0])) {
        add_timings(c);
        add_parts(c);
    }
    while (count--)
        table_destroy(found[count]);
}

/* `words` are the files and selectors of a command about it. `thread` may be NO_ID. */
static void add_thread_row(panel_maker *c, uint32_t thread, int64_t busy, buffer *words)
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
    table_add(c->tables[TABLE_OF_THREADS],
              (cell[]){label_of(&c->name, buffer_str(&label)), cell_number(busy),
                       cell_text(words->len <= LONGEST_WORDS ? buffer_str(words) : STR(" FILE"))});
}

/* The report's selection, for one thread that is yet to be chosen. It is derived rather than
 * created, since creating one would fail for a thread on which --focus matches nothing. */
static selection for_one_thread(const selection *original, pool *p)
{
    selection derived = *original;
    derived.pool = p;
    derived.chosen = POOL_ARRAY(p, bool, original->trace->threads.count);
    derived.chosen_count = 1;
    /* These caches grow, so the two selections cannot share them. */
    memset(&derived.frame_matches, 0, sizeof derived.frame_matches);
    memset(&derived.filtered, 0, sizeof derived.filtered);
    return derived;
}

static void add_other_thread(panel_maker *c, uint32_t id, int64_t busy)
{
    const char *path = c->job->path;
    buffer words = {.pool = c->pool};
    shell_add_word(&words, strcmp(path, "-") == 0 ? STR("FILE") : str_of(path));
    c->thread++;
    add_thread_row(c, id, busy, &words);
    add_panel(c, STR(""), NULL);
    add_timeline(c);
}

/* This leaves c->view with a selection of its own. */
static void add_other_threads(panel_maker *c, uint32_t only_chosen)
{
    const trace *t = c->view->trace;
    const selection *of_report = c->view->selection;
    const analysis *a = &indexed_threads;
    table *busiest = table_for(c, a, 0);
    selection *alone = POOL_NEW(c->pool, selection);
    if (!busiest || !alone || !analyses_run(c->view, &c->settings, &a, &busiest, 1))
        return;
    *alone = for_one_thread(of_report, c->pool);
    if (!alone->chosen)
        return;
    c->view->selection = alone;
    int64_t left_out = 0;
    table_cursor cursor = table_open(busiest);
    for (const cell *row; (row = table_next(&cursor)) && row[THREAD_BUSY].number;) {
        if (c->thread == MOST_OTHER_THREADS) {
            left_out++;
            continue;
        }
        const uint32_t id = (uint32_t)row[THREAD_INDEX].number;
        if (id == only_chosen || (!of_report->chosen[id] && t->threads.items[id].repeats_work))
            continue;
        alone->chosen[id] = true;
        add_other_thread(c, id, row[THREAD_BUSY].number);
        alone->chosen[id] = false;
    }
    table_close(&cursor);
    if (left_out)
        table_add(c->tables[TABLE_OF_OMITTED],
                  (cell[]){NULL_CELL, cell_text(STR("thread")), cell_number(left_out)});
}

static bool visit(const plan *asked, view *v, file_answers *answered)
{
    (void)answered;
    html_panels *panels = asked->query->state;
    job *j = v->trace->job;
    if (panels->visited)
        return true;
    panels->visited = true;
    pool *p = pool_create(j, "panels of the report");
    view own = *v;
    panel_maker c = {.settings = asked->query->options.analysis,
                     .tables = panels->tables,
                     .view = &own,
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
    buffer words = {.pool = p};
    if (!p || !buffer_set(&words, str_of(asked->query->result.rerun)))
        return false;
    add_thread_row(&c, only_chosen, UNKNOWN, &words);
    add_timeline(&c);
    add_other_threads(&c, only_chosen);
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
static const column panel_columns[PANEL_COLUMNS] = {
    [PANEL_THREAD] = {"thread", COLUMN_INTEGER},
    [PANEL_ID] = {"id", COLUMN_TEXT},
    [PANEL_WHOLE] = {"whole_us", COLUMN_TIME},
    [PANEL_FRAMES] = {"frames", COLUMN_INTEGER},
    [PANEL_FRAMES_OMITTED] = {"frames_omitted", COLUMN_INTEGER},
    [PANEL_FUNCTIONS] = {"functions", COLUMN_INTEGER},
    [PANEL_FUNCTIONS_OMITTED] = {"functions_omitted", COLUMN_INTEGER},
};

static const struct {
    const char *name;
    const column *columns;
    size_t column_count;
} sections[PANEL_TABLES] = {
    [TABLE_OF_THREADS] = {"html threads", COLUMNS(thread_columns)},
    [TABLE_OF_BUCKETS] = {"html timeline", COLUMNS(bucket_columns)},
    [TABLE_OF_EVENTS] = {"html events", COLUMNS(event_columns)},
    [TABLE_OF_OMITTED] = {"html omitted", COLUMNS(omitted_columns)},
    [TABLE_OF_PANELS] = {"html panels", COLUMNS(panel_columns)},
    [TABLE_OF_PANEL_ROWS] = {"html rows", NATIVE_TREE_COLUMNS},
};

bool html_panels_ask(html_panels *panels, plan *asked)
{
    query *q = asked->query;
    *panels = (html_panels){0};
    if (q->options.inputs.count != 1 || q->options.files_from)
        return true;
    for (size_t i = 0; i < PANEL_TABLES; i++)
        panels->tables[i] =
            table_create(&q->job, sections[i].columns, sections[i].column_count, NULL);
    for (size_t i = 0; i < COUNT_OF(tracks); i++)
        asked->needs |= tracks[i].list->needs;
    asked->needs |= native_tree.needs | slice_tree.needs | top_events.needs;
    asked->visit = visit;
    asked->ignores_warnings_of_visit = true;
    asked->query->state = panels;
    return !job_failed(&q->job);
}

bool html_panels_add_sections(const html_panels *panels, query *q)
{
    for (size_t i = 0;
         panels->visited && table_row_count(q->result.inputs) == 1 && i < PANEL_TABLES; i++)
        if (!query_add_section(q, (section){REPORT_FIRST_PANEL_TABLE + (int)i, sections[i].name,
                                            panels->tables[i]}))
            return false;
    return true;
}

table *html_panels_section(const result *r, panel_table which)
{
    return result_section(r, REPORT_FIRST_PANEL_TABLE + (int)which);
}
