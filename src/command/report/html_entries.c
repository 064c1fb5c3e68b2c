#include "command/report/html_entries.h"

#include "analysis/registry.h"
#include "base/shell.h"
#include "names/url.h"

enum { LONGEST_WORDS = 2000 };

void describe_thread(buffer *out, const trace *t, uint32_t thread)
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

cell words_for(const thread_adder *a, uint32_t thread)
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
               !(is_as_chosen && (a->of_report->by_user || c->panels->is_live)) &&
               buffer_add_str(words, STR(" -t")) && buffer_set(&c->id, trace_pid(t, thread)) &&
               buffer_printf(&c->id, ":%s", trace_tid(t, thread).ptr)) {
        shell_add_word(words, buffer_str(&c->id));
    }
    return words_in(words);
}

void add_menu_entry(const thread_adder *a, uint32_t thread, int64_t busy)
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

bool view_of_thread(view *out, const panel_maker *c, uint32_t thread)
{
    return view_derive(out, c->view, c->pool, (view_change){.threads = &thread, .thread_count = 1});
}

bool is_drawn_as_stacks(const thread_adder *a, uint32_t thread)
{
    return a->of_report->chosen[thread] ? selection_has_any_samples(a->of_report)
                                        : selection_has_samples(a->of_report, thread);
}

void add_chart(thread_adder *a, uint32_t thread, str label, int64_t entry, size_t most_bars)
{
    panel_maker *c = a->maker;
    table *bars = c->tables[TABLE_OF_BARS];
    const uint64_t before = table_row_count(bars);
    const size_t first = a->of_report->chosen[thread] ? 0 : a->foci_of_chosen;
    const chart_request asked = {first < c->foci.count ? c->foci.items + first : NULL,
                                 c->foci.count - first, most_bars, is_drawn_as_stacks(a, thread),
                                 c->panels->by_subject};
    view own;
    chart_detail detail;
    const bool has_view = view_of_thread(&own, c, thread);
    own.kept = c->kept;
    if (has_view && !trace_has_only_hit_counts(own.trace) &&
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

table *adder_begin(thread_adder *a, panel_maker *c, const query *q)
{
    *a = (thread_adder){c, q, c->view->selection};
    return ask(c->view, c->pool, question_for(c, &indexed_threads, 0));
}
