/* The tracks of the HTML report's timeline. Each draws the rows of a list. */
#include <math.h>

#include "analysis/build/phases.h"
#include "analysis/chart_tracks.h"
#include "analysis/registry.h"
#include "analysis/timings.h"
#include "command/report/html_maker.h"
#include "command/report/row_function.h"
#include "names/url.h"
#include "query/view_range.h"
#include "render/grid.h"

enum {
    MOST_TIMINGS = 8, /* that have a panel for all their occurrences */
    MOST_ROUTES = 20,
    MOST_STRETCHES = 2000,
    MOST_PAIRS = 24, /* of one timing */
    LONGEST_FACTS = 300,
    OTHER_THREADS_SHARE = 5,
};

typedef enum {
    ON_EVERY_THREAD,
    ON_CHOSEN_THREADS,
    ON_ONE_THREAD_OF_PAGE,
    WITH_ONLY_SPANS
} track_scope;

typedef struct {
    const char *kind;
    const analysis *list;
    column_role named_by;
    size_t rows, panels; /* how many of the longest are drawn, and have a panel */
    track_scope scope;
    const char *flag; /* a column by which an event is drawn in another colour; or NULL */
} track;

/* In the order in which their panels are worth having. */
static const track tracks[] = {
    {"task", &list_tasks, ROLE_TRIGGER, 500, 30},
    {"input", &list_inputs, ROLE_TRIGGER, 300, 15},
    {"timing", &list_spans, ROLE_NAME, 300, 15},
    {"route", &served_requests, ROLE_NAME, 2000, .scope = ON_CHOSEN_THREADS},
    {"mark", &list_marks, ROLE_NAME, 400},
    {"gc", &list_gc, ROLE_NAME, 500},
    {"wait", &list_waits, ROLE_TRIGGER, 200, .scope = ON_ONE_THREAD_OF_PAGE},
    {"request", &list_requests, ROLE_URL, 400, .flag = "blocking"},
    {"frame", &list_frames, NO_COLUMN_ROLE, 2000, .scope = ON_CHOSEN_THREADS, .flag = "partial"},
    {"phase", &list_phases, ROLE_NAME, 50, .scope = ON_CHOSEN_THREADS},
    {"span", &async_spans, ROLE_NAME, 2000, .scope = WITH_ONLY_SPANS},
};

need_set needs_of_tracks(void)
{
    need_set needs = list_timeline.needs | counter_points.needs | top_timings.needs |
                     explained_tasks.needs | top_routes.needs;
    for (size_t i = 0; i < COUNT_OF(tracks); i++)
        needs |= tracks[i].list->needs;
    return needs;
}

static size_t share_of_thread(const panel_maker *c, size_t count)
{
    return c->thread ? count / OTHER_THREADS_SHARE : count;
}

void note_omitted(panel_maker *c, const char *kind, int64_t count)
{
    if (count)
        table_add(c->tables[TABLE_OF_OMITTED],
                  (cell[]){cell_number(c->thread), cell_text(str_of(kind)), cell_number(count)});
}

void add_stretches(panel_maker *c)
{
    const view *v = c->view;
    for (uint64_t i = 0; v->range_text && i < min_size(v->range->count, MOST_STRETCHES); i++) {
        const stretch own = range_stretch(v->range, i);
        /* The last stands for all that follow, so the page takes them for several. */
        const bool is_rest = i == MOST_STRETCHES - 1 && v->range->count > MOST_STRETCHES;
        table_add(
            c->tables[TABLE_OF_STRETCHES],
            (cell[]){cell_number(max64(own.start - v->trace->zero, c->panels->timeline.start)),
                     is_rest
                         ? NULL_CELL
                         : cell_number(min64(own.end - v->trace->zero, c->panels->timeline.end))});
    }
}

/* Events */

void add_plain_event(panel_maker *c, const char *kind, str id, int64_t start, int64_t dur, str name)
{
    table_add(c->tables[TABLE_OF_EVENTS],
              (cell[]){cell_number(c->thread), cell_text(str_of(kind)), cell_text(id),
                       cell_number(start), cell_number(dur), label_of(&c->name, name),
                       cell_text(STR("")), cell_text(STR("")), NULL_CELL, NULL_CELL, NULL_CELL,
                       NULL_CELL});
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

/* For a tooltip: the columns that the bar itself does not show. */
static void describe_facts(buffer *out, const track *own, const table *t, const cell *row)
{
    const uint64_t shown =
        GRID_BIT(ROLE_PATH) | GRID_BIT(ROLE_ID) | GRID_BIT(ROLE_START) | GRID_BIT(ROLE_DURATION) |
        GRID_BIT(ROLE_URL) | GRID_BIT(ROLE_LINE) | GRID_BIT(ROLE_COLUMN) | GRID_BIT(ROLE_FUNCTION) |
        GRID_BIT(ROLE_FUNCTION_TIME) | (own->named_by ? GRID_BIT(own->named_by) : 0);
    out->len = 0;
    for (size_t i = 0; i < t->column_count; i++) {
        const column *fact = &t->columns[i];
        if ((shown & GRID_BIT(fact->role)) || cell_is_null(row[i]) ||
            ((fact->type == COLUMN_BOOL || fact->role == ROLE_RECORDER) && !row[i].number))
            continue;
        buffer_printf(out, "%s%.*s", out->len ? ", " : "", STR_ARG(column_title(fact)));
        if (fact->type != COLUMN_BOOL && buffer_add_char(out, ' '))
            add_readable_cell(out, fact, row[i]);
    }
    if (role_number(t, row, ROLE_FUNCTION_TIME) > 0)
        buffer_printf(out, "%s%s in %s", out->len ? ", " : "",
                      format_percent(role_number(t, row, ROLE_FUNCTION_TIME),
                                     role_number(t, row, ROLE_DURATION))
                          .text,
                      role_text(t, row, ROLE_FUNCTION).ptr);
}

static void add_event(panel_maker *c, const track *own, const table *t, const cell *row)
{
    buffer facts = {.pool = c->pool}, short_facts = {.pool = c->pool};
    const bool is_input = own->list == &list_inputs, is_request = own->named_by == ROLE_URL;
    const str url = role_text(t, row, ROLE_URL), name = is_request ? url_short(url)
                                                        : own->named_by
                                                            ? role_text(t, row, own->named_by)
                                                            : STR("");
    const str subject = !function_explains_row(t, row)       ? STR("")
                        : role_column(t, ROLE_FUNCTION) >= 0 ? role_text(t, row, ROLE_FUNCTION)
                        : is_request || !url.len             ? url
                                                             : url_short(url);
    describe_facts(&facts, own, t, row);
    table_add(c->tables[TABLE_OF_EVENTS],
              (cell[]){cell_number(c->thread), cell_text(str_of(own->kind)),
                       cell_text(range_of_row(c, t, row)), role_cell(t, row, ROLE_START),
                       role_cell(t, row, ROLE_DURATION), label_of(&c->name, name),
                       cell_text(abridged(&c->detail, subject, LONGEST_NAME)),
                       cell_text(abridged(&short_facts, buffer_str(&facts), LONGEST_FACTS)),
                       own->flag ? row[table_column(t, own->flag)] : NULL_CELL,
                       is_input ? row[INTERACTION_DELAY] : NULL_CELL,
                       is_input ? row[INTERACTION_PROCESSING] : NULL_CELL,
                       role_cell(t, row, ROLE_RECORDER)});
    pool_free(c->pool, facts.bytes);
    pool_free(c->pool, short_facts.bytes);
}

/* When it fills the screen, the longest event of a kind is half as fine as the whole recording is.
 * The later ones get less and less. */
static void add_focus(panel_maker *c, int64_t start, int64_t end, size_t rank)
{
    const double whole = (double)(view_end(c->view) - view_start(c->view));
    if (end > start)
        (void)VEC_PUSH(
            c->pool, c->foci,
            (chart_focus){start, end,
                          fmax(2, 2 * whole / (double)(end - start) / (4.0 + (double)rank))});
}

/* Node's tasks are made of samples, and have no event that started them. */
static bool is_of_node(const panel_maker *c)
{
    const trace *t = c->view->trace;
    return c->has_stacks && (t->producer == PRODUCER_NODE || t->facts.format == FORMAT_CPUPROFILE);
}

/* A copy of the tasks, with what the loop called as their trigger. explained_tasks says that, but
 * leaves out a task that is the whole script. */
static table *with_entries(panel_maker *c, pool *p, table *tasks)
{
    table *explained = ask(c->view, p, question_for(c, &explained_tasks, tasks->choice.limit)),
          *out = table_give(analysis_table(c->job, &list_tasks, &c->settings, &tasks->choice), p);
    if (!explained || !out)
        return NULL;
    dict ids = {.pool = p};
    VEC(cell) entries = {0};
    table_cursor cursor = table_open(explained);
    for (const cell *row; (row = table_next(&cursor));) {
        const cell *copy = table_copy_row(p, explained, row);
        if (copy && dict_add_str(&ids, text_of(row[TASK_ID])) == entries.count)
            (void)VEC_PUSH(p, entries, copy[TASK_ENTRY]);
    }
    cursor = table_open(tasks);
    for (const cell *row; (row = table_next(&cursor));) {
        const uint32_t id = dict_find(&ids, (dict_key){text_of(row[TASK_ID])});
        cell copy[TASK_COLUMNS];
        memcpy(copy, row, sizeof copy);
        if (id < entries.count && !cell_is_null(entries.items[id]))
            copy[TASK_TRIGGER] = entries.items[id];
        table_add(out, copy);
    }
    table_skip(out, table_omitted(tasks));
    return out;
}

static void add_track(panel_maker *c, const track *own, table *rows)
{
    const size_t panels = share_of_thread(c, own->panels);
    const row_choice choice = longest_rows(analysis_order(own->list).weight, panels);
    table *longest = analysis_table(c->job, own->list, &c->settings, &choice);
    table *list = !c->thread
                      ? (own->list == &list_tasks && is_of_node(c) ? c->panels->stalls : NULL)
                  : own->list == &list_tasks  ? c->panels->lists[c->thread - 1][LIST_OF_TASKS]
                  : own->list == &list_inputs ? c->panels->lists[c->thread - 1][LIST_OF_INPUTS]
                                              : NULL;
    table_cursor cursor = table_open(rows);
    for (const cell *row; longest && (row = table_next(&cursor));) {
        add_event(c, own, rows, row);
        if (panels)
            table_add(longest, row);
        if (list)
            table_add(list, row);
    }
    if (list)
        table_skip(list, table_omitted(rows));
    note_omitted(c, own->kind, (int64_t)table_omitted(rows));
    cursor = longest ? table_open(longest) : (table_cursor){0};
    size_t rank = 0;
    for (const cell *row; (row = table_next(&cursor)); rank++) {
        const int64_t start =
            time_clamp(sum_capped(c->view->trace->zero, role_number(rows, row, ROLE_START)));
        const int64_t end = time_clamp(sum_known(start, role_number(rows, row, ROLE_DURATION)));
        add_focus(c, start, end, rank);
        add_panel_between(c, range_of_row(c, rows, row), start, end);
    }
    table_destroy(longest);
}

/* Timings */

/* Adds a panel for all occurrences of a timing together; its name is a range that -r takes. Pairs
 * of marks are in no list, so their events are added here too. */
static void add_timing(panel_maker *c, str name, size_t rank)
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
            note_omitted(c, "pair", (int64_t)(found.range->count - i));
            break;
        }
        if (!range_overlaps(c->view->range, pair.start, pair.end))
            continue;
        add_plain_event(c, "timing", buffer_str(&c->id), pair.start - found.trace->zero,
                        pair.end - pair.start, name);
        if (i == 0)
            add_focus(c, pair.start, pair.end, rank);
    }
    pool_destroy(p);
}

static void add_timings(panel_maker *c)
{
    const question asked = question_for(c, &top_timings, MOST_TIMINGS);
    table *timings = c->thread ? c->panels->lists[c->thread - 1][LIST_OF_TIMINGS] : NULL;
    if (!ask_together(c->view, c->pool, &asked, &timings, 1) || c->thread)
        return;
    size_t rank = 0;
    table_cursor cursor = table_open(timings);
    for (const cell *row; (row = table_next(&cursor)); rank++)
        if (role_text(timings, row, ROLE_NAME).len <= 2 * (size_t)LONGEST_LABEL)
            add_timing(c, role_text(timings, row, ROLE_NAME), rank);
}

/* A panel for all requests of each route that has the slowest ones, unless its name as a range
 * means something else. */
static void add_routes(panel_maker *c)
{
    question asked = question_for(c, &top_routes, MOST_ROUTES);
    asked.choice.sort = top_routes.columns[TIMING_MAX].name;
    table *routes = ask(c->view, c->pool, asked);
    table_cursor cursor = routes ? table_open(routes) : (table_cursor){0};
    for (const cell *row; (row = table_next(&cursor));) {
        pool *p = pool_create(c->job, "ranges");
        const str name = text_of(row[TIMING_NAME]);
        const range_spec *spec = p && name.len <= LONGEST_LABEL ? range_spec_parse(p, name) : NULL;
        view found = *c->view;
        if (spec && view_set_range(&found, p, spec, &c->settings) &&
            (c->view->range_text || found.occurrences.count == (uint64_t)row[TIMING_COUNT].number))
            add_panel(c, name, found.range);
        pool_destroy(p);
    }
}

/* Activity and counters */

static void add_buckets(panel_maker *c, table *buckets)
{
    table_cursor cursor = table_open(buckets);
    for (const cell *row; (row = table_next(&cursor));)
        table_add(c->tables[TABLE_OF_BUCKETS],
                  (cell[]){cell_number(c->thread), row[BUCKET_START], row[BUCKET_DUR],
                           row[BUCKET_BUSY], row[BUCKET_SCRIPTING], row[BUCKET_GC],
                           row[BUCKET_RENDERING], row[BUCKET_PAINTING]});
}

static void add_counters(panel_maker *c, table *points)
{
    table_cursor cursor = table_open(points);
    for (const cell *row; (row = table_next(&cursor));) {
        const cell name = role_cell(points, row, ROLE_NAME);
        table_add(c->tables[TABLE_OF_COUNTERS],
                  (cell[]){cell_number(c->thread),
                           cell_is_null(name) ? name : label_of(&c->name, name.text),
                           label_of(&c->detail, role_text(points, row, ROLE_KEY)),
                           role_cell(points, row, ROLE_START), role_cell(points, row, ROLE_EXACT)});
    }
    note_omitted(c, "counter", points->omitted_is_unknown ? UNKNOWN : 0);
}

static bool has_track(const panel_maker *c, const track *own)
{
    switch (own->scope) {
    case ON_CHOSEN_THREADS:
        return c->thread == 0;
    case ON_ONE_THREAD_OF_PAGE:
        return c->view->selection->chosen_count == 1 && !is_of_node(c);
    case WITH_ONLY_SPANS:
        return c->thread == 0 && c->has_only_spans;
    default:
        return true;
    }
}

void add_tracks(panel_maker *c)
{
    enum { BUCKETS, COUNTERS, FIRST_TRACK, MOST = FIRST_TRACK + COUNT_OF(tracks) };
    question asked[MOST] = {question_for(c, &list_timeline, 0),
                            question_for(c, &counter_points, 0)};
    table *found[MOST] = {0};
    const track *track_at[MOST];
    size_t count = FIRST_TRACK;
    for (const track *own = tracks; own < tracks + COUNT_OF(tracks); own++) {
        if (!has_track(c, own))
            continue;
        track_at[count] = own;
        asked[count++] = question_for(c, own->list, share_of_thread(c, own->rows));
    }
    c->panels->has_stalls |= !c->thread && is_of_node(c);
    pool *p = pool_create(c->job, "rows");
    if (!ask_together(c->view, p, asked, found, count))
        return;
    add_buckets(c, found[BUCKETS]);
    add_counters(c, found[COUNTERS]);
    for (size_t i = FIRST_TRACK; i < count; i++) {
        table *rows = asked[i].analysis == &list_tasks && is_of_node(c) && table_row_count(found[i])
                          ? with_entries(c, p, found[i])
                          : found[i];
        if (rows)
            add_track(c, track_at[i], rows);
        if (rows && asked[i].analysis == &served_requests && table_row_count(rows))
            add_routes(c);
    }
    add_timings(c);
    pool_destroy(p);
}
