/* Which threads the HTML report has in its menu, and which have a flame chart. */
#include "analysis/registry.h"
#include "base/shell.h"
#include "command/report/html_maker.h"
#include "command/report/thread_kinds.h"
#include "names/url.h"

enum {
    MOST_CHARTS = 32,
    MOST_NAMED_TRACKS = 24,
    BARS_OF_NAMED_TRACKS = 48000, /* together */
    MOST_ROWS_OF_STEPS = 512,
    BARS_OF_CHOSEN_THREADS = 200000, /* together */
    BARS_OF_ANOTHER_THREAD = 32000,  /* the second gets half as many, and so on */
    LONGEST_WORDS = 2000,
};

typedef struct {
    panel_maker *maker;
    const query *query;
    const selection *of_report;
    size_t charts;
    size_t foci_of_chosen; /* those of another thread follow them */
    bool is_of_steps;
    bool is_of_tracks; /* beside the threads, rather than in their place as with --track */
    bool lacks_detail; /* the charts of the chosen threads have less than all */
} thread_adder;

static void describe_thread(buffer *out, const trace *t, uint32_t thread)
{
    const thread_info *info = &t->threads.items[thread];
    const str owner = info->url.len ? url_short(info->url) : trace_process_of(t, thread)->name;
    if (t->of_threads) {
        buffer_set(out, info->name);
        return;
    }
    out->len = 0;
    buffer_printf(out, "%.*s%s%s:%s%s%.*s", STR_ARG(text_of(cell_text(info->name))),
                  info->name.len ? " " : "", trace_pid(t, thread).ptr, trace_tid(t, thread).ptr,
                  owner.len ? ", " : "", STR_ARG(text_of(cell_text(owner))));
}

static cell words_in(const buffer *words)
{
    return cell_text(words->len <= LONGEST_WORDS ? buffer_str(words) : STR(" FILE"));
}

static void start_with_file(const panel_maker *c, buffer *words)
{
    words->len = 0;
    shell_add_word(words, strcmp(c->job->path, "-") == 0 ? STR("FILE") : str_of(c->job->path));
}

/* The files and selectors of a command about that thread, or with NO_ID about the chosen ones. */
static cell words_for(const thread_adder *a, uint32_t thread)
{
    panel_maker *c = a->maker;
    const trace *t = c->view->trace;
    const bool is_as_chosen =
        thread == NO_ID || (a->of_report->chosen[thread] && a->of_report->chosen_count == 1);
    buffer *words = &c->detail;
    start_with_file(c, words);
    /* A second -t would add to the user's own, so those go, and all other selectors with them. */
    if (is_as_chosen || !a->of_report->names_threads)
        buffer_add_str(words, buffer_str(&a->query->options.selector_words));
    if (t->of_threads && (a->is_of_tracks || (!is_as_chosen && a->of_report->names_threads))) {
        buffer_add_str(words, STR(" --track"));
        shell_add_word(words, thread == NO_ID ? STR("*") : t->threads.items[thread].name);
    } else if (thread != NO_ID && t->thread_order.count > 1 &&
               !(is_as_chosen && a->of_report->by_user) && buffer_add_str(words, STR(" -t")) &&
               buffer_set(&c->id, trace_pid(t, thread)) &&
               buffer_printf(&c->id, ":%s", trace_tid(t, thread).ptr)) {
        shell_add_word(words, buffer_str(&c->id));
    }
    return words_in(words);
}

static void add_menu_entry(const thread_adder *a, uint32_t thread, int64_t busy)
{
    panel_maker *c = a->maker;
    const bool is_track = c->view->trace->of_threads != NULL;
    buffer label = {.pool = c->pool}, file = {.pool = c->pool};
    if (thread == NO_ID)
        buffer_printf(&label, "%zu %s together", a->of_report->chosen_count,
                      is_track ? "tracks" : "threads");
    else
        describe_thread(&label, c->view->trace, thread);
    start_with_file(c, &file);
    table_add(c->tables[TABLE_OF_THREADS],
              (cell[]){label_of(&c->name, buffer_str(&label)), cell_number(busy),
                       words_for(a, thread), is_track ? words_in(&file) : NULL_CELL});
}

static bool view_of_thread(view *out, const panel_maker *c, uint32_t thread)
{
    return view_derive(out, c->view, c->pool, (view_change){.threads = &thread, .thread_count = 1});
}

static bool has_stacks(const thread_adder *a, uint32_t thread)
{
    return a->of_report->chosen[thread] ? selection_has_any_samples(a->of_report)
                                        : selection_has_samples(a->of_report, thread);
}

/* `entry` is the thread's own in the menu, or UNKNOWN. */
static void add_chart(thread_adder *a, uint32_t thread, str label, int64_t entry, size_t most_bars)
{
    panel_maker *c = a->maker;
    table *bars = c->tables[TABLE_OF_BARS];
    const uint64_t before = table_row_count(bars);
    const size_t first = a->of_report->chosen[thread] ? 0 : a->foci_of_chosen;
    const chart_request asked = {first < c->foci.count ? c->foci.items + first : NULL,
                                 c->foci.count - first, most_bars, has_stacks(a, thread),
                                 c->panels->by_subject};
    view own;
    chart_detail detail;
    if (view_of_thread(&own, c, thread) && !trace_has_only_hit_counts(own.trace) &&
        time_chart_run(&own, &asked, bars, &detail)) {
        const cell row[CHART_COLUMNS] = {
            [CHART_THREAD] = cell_number(entry),
            [CHART_NAME] = label_of(&c->name, label),
            [CHART_WORDS] = words_for(a, thread),
            [CHART_IS_CHOSEN] = cell_number(a->of_report->chosen[thread] && !a->is_of_tracks),
            [CHART_IS_OF_TRACK] = cell_number(a->is_of_tracks),
            [CHART_OF_SLICES] = cell_number(!asked.of_stacks),
            [CHART_IS_OF_STEPS] = cell_number(a->is_of_steps),
            [CHART_SHIFT] = cell_number(c->panels->shift),
            [CHART_ROWS] = cell_number((int64_t)(table_row_count(bars) - before)),
            [CHART_LEAST_WEIGHT] = cell_real(detail.least_weight),
            [CHART_GRAIN] = cell_real(detail.grain),
        };
        table_add(c->tables[TABLE_OF_CHARTS], row);
        a->lacks_detail |= a->of_report->chosen[thread] && detail.least_weight > 0;
    }
    a->charts++;
}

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
    c->has_stacks = has_stacks(a, thread);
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

/* The threads, the busiest first; or NULL on failure. */
static table *begin(thread_adder *a, panel_maker *c, const query *q)
{
    *a = (thread_adder){c, q, c->view->selection};
    return ask(c->view, c->pool, question_for(c, &indexed_threads, 0));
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

/* It becomes the current entry of the menu. */
static void add_entry_of_track(thread_adder *a, uint32_t track, int64_t busy)
{
    panel_maker *c = a->maker;
    view *of_all = c->view, own = *of_all;
    if (track != NO_ID && !view_of_thread(&own, c, track))
        return;
    c->view = &own;
    c->thread = (int64_t)table_row_count(c->tables[TABLE_OF_THREADS]);
    add_menu_entry(a, track, busy);
    add_panel(c, STR(""), NULL);
    c->view = of_all;
}

/* The tracks that --track would choose stand beside the threads, each with an entry in the menu.
 * Selectors of stacks and slices are about the threads, so then there are none. */
static void add_named_tracks(panel_maker c, const query *q)
{
    selectors wanted = q->options.selectors;
    if (selectors_need(&wanted))
        return;
    wanted.tracks = (string_list){(const char *[]){"*"}, 1};
    wanted.may_match_nothing = wanted.takes_spare_tracks = true;
    view of_tracks;
    if (!view_derive(&of_tracks, c.view, c.pool, (view_change){.selectors = &wanted}) ||
        !of_tracks.selection->chosen_count)
        return;
    c.view = &of_tracks;
    c.has_stacks = false;
    thread_adder a;
    table *tracks = begin(&a, &c, q);
    a.is_of_tracks = true;
    const size_t count = of_tracks.selection->chosen_count;
    const int64_t together = (int64_t)table_row_count(c.tables[TABLE_OF_THREADS]);
    int64_t left_out = 0;
    if (tracks && count > 1)
        add_entry_of_track(&a, NO_ID, UNKNOWN);
    table_cursor busiest = tracks ? table_open(tracks) : (table_cursor){0};
    for (const cell *row; (row = table_next(&busiest)) && row[THREAD_BUSY].number;) {
        const uint32_t id = (uint32_t)row[THREAD_INDEX].number;
        if (a.charts == MOST_NAMED_TRACKS) {
            left_out++;
            continue;
        }
        add_entry_of_track(&a, id, row[THREAD_BUSY].number);
        add_chart(&a, id, of_tracks.trace->threads.items[id].name, c.thread,
                  BARS_OF_NAMED_TRACKS / min_size(count, MOST_NAMED_TRACKS));
    }
    table_close(&busiest);
    c.thread = 0;
    note_omitted(&c, "track", left_out);
    c.thread = together;
    note_omitted(&c, "chart", left_out);
}

void add_threads(panel_maker *c, const query *q)
{
    const trace *t = c->view->trace;
    thread_adder a;
    table *threads = begin(&a, c, q);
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
    table *threads = begin(&a, c, q);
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
