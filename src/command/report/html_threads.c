/* Which threads the HTML report has in its menu, and which have a flame chart. */
#include "analysis/registry.h"
#include "command/report/html_entries.h"
#include "command/report/thread_kinds.h"

enum {
    MOST_CHARTS = 32,
    MOST_ROWS_OF_STEPS = 512,
    BARS_OF_CHOSEN_THREADS = 200000, /* together */
    BARS_OF_ANOTHER_THREAD = 32000,  /* the second gets half as many, and so on */
};

static void add_chart_of_thread(thread_adder *a, uint32_t thread, int64_t entry)
{
    buffer label = {.pool = a->maker->pool};
    describe_thread(&label, a->maker->view->trace, thread);
    add_chart(a, thread, buffer_str(&label), entry,
              a->of_report->chosen[thread]
                  ? BARS_OF_CHOSEN_THREADS / min_size(a->of_report->chosen_count, MOST_CHARTS)
                  : BARS_OF_ANOTHER_THREAD / max_size(a->charts, 1));
}

static void add_other_thread(thread_adder *a, uint32_t thread, int64_t busy)
{
    panel_maker *c = a->maker;
    view *of_report = c->view, own;
    if (!view_of_thread(&own, c, thread))
        return;
    c->view = &own;
    c->has_stacks = is_drawn_as_stacks(a, thread);
    c->thread = (int64_t)table_row_count(c->tables[TABLE_OF_THREADS]);
    add_menu_entry(a, thread, busy);
    add_panel(c, STR(""), NULL);
    add_tracks(c);
    add_chart_of_thread(a, thread, c->thread);
    c->foci.count = a->foci_of_chosen;
    c->thread = 0;
    c->view = of_report;
    c->has_stacks = selection_has_any_samples(a->of_report);
}

/* The findings name only such threads, so they get their places in the menu first. */
static size_t count_with_scripts(table *threads, uint32_t except)
{
    size_t count = 0;
    table_cursor c = table_open(threads);
    for (const cell *row; (row = table_next(&c));)
        count += row[THREAD_BUSY].number && row[THREAD_INDEX].number != except &&
                 thread_row_runs_scripts(row);
    return min_size(count, MOST_OTHER_THREADS);
}

static uint32_t only_chosen_thread(const selection *s)
{
    for (uint32_t id = 0; s->chosen_count == 1 && id < s->trace->threads.count; id++)
        if (s->chosen[id])
            return id;
    return NO_ID;
}

void add_threads(panel_maker *c, const query *q)
{
    const trace *t = c->view->trace;
    thread_adder a;
    table *threads = adder_begin(&a, c, q);
    if (!threads)
        return;
    const uint32_t only_chosen = only_chosen_thread(a.of_report);
    add_menu_entry(&a, only_chosen, UNKNOWN);
    add_stretches(c);
    add_tracks(c);
    a.foci_of_chosen = c->foci.count;
    if (only_chosen != NO_ID)
        add_chart_of_thread(&a, only_chosen, 0);
    int64_t not_in_menu = 0, without_chart = 0;
    size_t places_for_scripts = count_with_scripts(threads, only_chosen),
           other_places = MOST_OTHER_THREADS - places_for_scripts;
    table_cursor busiest = table_open(threads);
    for (const cell *row; (row = table_next(&busiest)) && row[THREAD_BUSY].number;) {
        const uint32_t id = (uint32_t)row[THREAD_INDEX].number;
        const bool is_chosen = a.of_report->chosen[id];
        const bool only_repeats = !is_chosen && t->threads.items[id].repeats_work;
        if (id == only_chosen || (only_repeats && !t->threads.items[id].critical_path_steps))
            continue;
        size_t *places = thread_row_runs_scripts(row) ? &places_for_scripts : &other_places;
        if (!only_repeats && *places) {
            --*places;
            add_other_thread(&a, id, row[THREAD_BUSY].number);
            continue;
        }
        not_in_menu += !only_repeats;
        if ((is_chosen || only_repeats) && a.charts < MOST_CHARTS)
            add_chart_of_thread(&a, id, UNKNOWN);
        else
            without_chart += is_chosen;
    }
    table_close(&busiest);
    note_omitted(c, "thread", not_in_menu);
    note_omitted(c, "chart", without_chart);
    if (a.lacks_detail || without_chart)
        add_parts(c);
    add_named_tracks(*c, q);
}

static void add_empty_chart(const thread_adder *a, uint32_t thread, int64_t entry)
{
    panel_maker *c = a->maker;
    const trace *t = c->view->trace;
    buffer label = {.pool = c->pool};
    describe_thread(&label, t, thread);
    const cell chart[CHART_COLUMNS] = {
        [CHART_THREAD] = cell_number(entry),
        [CHART_NAME] = label_of(&c->name, buffer_str(&label)),
        [CHART_WORDS] = words_for(a, thread),
        [CHART_IS_CHOSEN] = cell_number(a->of_report->chosen[thread] && !a->is_of_tracks),
        [CHART_IS_OF_TRACK] = cell_number(a->is_of_tracks),
        [CHART_OF_SLICES] = cell_number(!selection_has_samples(a->of_report, thread)),
    };
    table_add(c->tables[TABLE_OF_CHARTS], chart);
    table_add(c->tables[TABLE_OF_LANES],
              (cell[]){cell_text(trace_pid(t, thread)), cell_text(trace_tid(t, thread)),
                       label_of(&c->name, trace_process_of(t, thread)->name),
                       cell_number(t->of_threads != NULL)});
    pool_free(c->pool, label.bytes);
}

void add_empty_charts(panel_maker *c, const query *q)
{
    const trace *t = c->view->trace;
    const int64_t first = (int64_t)table_row_count(c->tables[TABLE_OF_THREADS]);
    const thread_adder a = {c, q, c->view->selection, .is_of_tracks = first > 0};
    table *threads = ask(
        c->view, c->pool,
        (question){&list_threads, &q->options.analysis, .choice = analysis_order(&list_threads)});
    const uint32_t only_chosen = only_chosen_thread(a.of_report);
    add_menu_entry(&a, only_chosen, UNKNOWN);
    if (only_chosen != NO_ID)
        add_empty_chart(&a, only_chosen, first);
    table_cursor busiest = threads ? table_open(threads) : (table_cursor){0};
    for (const cell *row; (row = table_next(&busiest));) {
        const uint32_t id = dict_find(
            &t->thread_ids, (dict_key){text_of(row[THREAD_PID]), text_of(row[THREAD_TID])});
        if (id == only_chosen || id == NO_ID)
            continue;
        add_empty_chart(&a, id, (int64_t)table_row_count(c->tables[TABLE_OF_THREADS]));
        add_menu_entry(&a, id, row[THREAD_BUSY].number);
    }
}

void add_steps(panel_maker *c, const query *q)
{
    const trace *t = c->view->trace;
    html_timeline *timeline = &c->panels->timeline;
    /* Beside traces, the selectors are meant for those. */
    static const selectors none = {0};
    if (timeline->files > 1 &&
        !view_derive(c->view, c->view, c->pool, (view_change){.selectors = &none}))
        return;
    thread_adder a = {c, q, c->view->selection, .is_of_steps = true};
    const size_t count = a.of_report->chosen_count, drawn = min_size(count, MOST_ROWS_OF_STEPS);
    timeline->has_steps = true;
    find_starts_of_traces(c);
    if (timeline->files == 1) {
        add_menu_entry(&a, NO_ID, UNKNOWN);
        add_stretches(c);
        add_tracks(c);
    }
    for (size_t i = 0; i < t->thread_order.count && a.charts < drawn; i++)
        if (a.of_report->chosen[t->thread_order.items[i]])
            add_chart(&a, t->thread_order.items[i], STR(""), UNKNOWN,
                      BARS_OF_CHOSEN_THREADS / drawn);
    note_omitted(c, "chart", (int64_t)(count - drawn));
    if (timeline->files == 1 && (a.lacks_detail || drawn < count))
        add_parts(c);
}

void add_charts_of_file(panel_maker *c, const query *q, size_t files)
{
    const trace *t = c->view->trace;
    thread_adder a;
    buffer label = {.pool = c->pool};
    table *threads = adder_begin(&a, c, q);
    table_cursor busiest = threads ? table_open(threads) : (table_cursor){0};
    for (const cell *row; a.charts < MOST_CHARTS / files && (row = table_next(&busiest));) {
        const uint32_t id = (uint32_t)row[THREAD_INDEX].number;
        if (!a.of_report->chosen[id] || !row[THREAD_BUSY].number)
            continue;
        buffer_set(&label, str_of(c->job->path));
        if (a.of_report->chosen_count > 1)
            buffer_printf(&label, ", thread %s:%s", trace_pid(t, id).ptr, trace_tid(t, id).ptr);
        add_chart(&a, id, buffer_str(&label), UNKNOWN,
                  BARS_OF_CHOSEN_THREADS /
                      min_size(files * a.of_report->chosen_count, MOST_CHARTS));
    }
    table_close(&busiest);
}
