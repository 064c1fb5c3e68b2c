#include "query/answer_file.h"

#include "collect/parallel.h"
#include "query/idle_flags.h"
#include "query/range_finder.h"
#include "query/rows_elsewhere.h"
#include "resolve/resolve.h"
#include "trace/args.h"

/* With more, the mapped blocks would take the run past 64 MiB. */
enum { MOST_THREADS_FOR_WIDE_BLOCKS = 6 };

/* Each adds a made-up thread to every trace. Bazel names its own even if nothing was built. */
static const char *producer_of_made_up_thread(const trace *t, uint32_t id)
{
    const thread_info *thread = &t->threads.items[id];
    if (str_is(thread->name, "Critical Path") && thread->critical_path_steps == thread->events)
        return "Bazel";
    const str pid = trace_pid(t, id);
    return thread->torch_spans && (str_is(pid, "Spans") || str_is(pid, "Traces")) ? "PyTorch"
                                                                                  : NULL;
}

static cell producer_of(const trace *t)
{
    const char *found = t->page.main_thread != NO_ID ? "Chrome" : NULL;
    for (size_t i = 0; !found && i < t->thread_order.count; i++) {
        const thread_info *thread = &t->threads.items[t->thread_order.items[i]];
        found = str_is(thread->name, "JavaScriptMainThread")                         ? "Node"
                : trace_is_clangs(t)                                                 ? "clang"
                : str_is(thread->name, "CrBrowserMain")                              ? "Chrome"
                : str_is(trace_process_of(t, t->thread_order.items[i])->name, "tsc") ? "tsc"
                                                                                     : NULL;
    }
    for (size_t i = 0; !found && i < t->thread_order.count; i++)
        found = producer_of_made_up_thread(t, t->thread_order.items[i]);
    return found ? cell_text(str_of(found)) : NULL_CELL;
}

static cell metadata_cell(const trace *t, metadata_field field)
{
    return t->facts.metadata[field].len ? cell_text(t->facts.metadata[field]) : NULL_CELL;
}

static bool has_any_slices(const selection *chosen)
{
    const trace *t = chosen->trace;
    for (uint32_t id = 0; id < t->threads.count; id++)
        if (chosen->chosen[id] &&
            (t->threads.items[id].has_slices || spool_count(&t->spool, lane_of(id, LANE_SLICES))))
            return true;
    return false;
}

static bool describe(const plan *asked, const selection *chosen, file_answers *out)
{
    const trace *t = chosen->trace;
    const cell path = cell_text(str_of(out->path));
    out->has_samples = selection_has_any_samples(chosen);
    out->has_only_spans = !out->has_samples && !has_any_slices(chosen) && trace_has_all_spans(t) &&
                          spool_count(&t->spool, LANE_SPANS);
    if (!(out->input = inputs_table(t->job)) || !(out->threads = threads_table(t->job)))
        return false;
    table_add(out->input,
              (cell[]){path, cell_text(str_of(format_name(t->facts.format))),
                       cell_number((int64_t)t->facts.events), cell_number((int64_t)t->samples),
                       cell_number(t->end - t->zero), producer_of(t),
                       metadata_cell(t, METADATA_SOURCE), metadata_cell(t, METADATA_START_TIME),
                       metadata_cell(t, METADATA_ORIGIN),
                       t->compiled.len ? cell_text(t->compiled) : NULL_CELL});
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t id = t->thread_order.items[i];
        if (selection_has_thread(chosen, id, asked->all_threads))
            table_add(out->threads,
                      (cell[]){path, cell_text(trace_pid(t, id)), cell_text(trace_tid(t, id)),
                               cell_text(t->threads.items[id].name),
                               cell_text(t->threads.items[id].url)});
        else
            out->unchosen_threads++;
    }
    return !job_failed(t->job);
}

static unsigned needs_of(const plan *asked)
{
    const options *o = &asked->query->options;
    const unsigned for_spans = o->selectors.threads.count || o->selectors.processes.count
                                   ? top_spans.needs
                                   : NEED_SPARE_SPANS;
    unsigned needs = asked->needs | selectors_need(&o->selectors) |
                     (asked->visit && o->ranges.count ? range_needs(o->ranges.items[0]) : 0);
    for (size_t i = 0; i < asked->question_count; i++) {
        const question *q = &asked->questions[i];
        needs |=
            range_needs(q->range) | (q->options ? selectors_need(&q->options->selectors) : 0) |
            (q->only_without_slices ? for_spans
                                    : analysis_needs(q->analysis, settings_of(asked->query, q)));
        if (q->may_fall_back && q->analysis->without_samples)
            needs |= q->analysis->without_samples->needs | (q->may_rank_spans ? for_spans : 0);
    }
    return needs;
}

static void add_tested_paths(pool *p, string_list *paths, const selectors *wanted)
{
    for (size_t i = 0; i < wanted->conditions.count; i++)
        if (wanted->conditions.items[i].path)
            arg_paths_add(p, paths, wanted->conditions.items[i].path);
}

/* Those that any selector or question names. */
static string_list arg_paths_of(pool *p, const plan *asked)
{
    string_list paths = {0};
    if (asked->needs_whole_args)
        arg_paths_add(p, &paths, WHOLE_ARGS);
    add_tested_paths(p, &paths, &asked->query->options.selectors);
    for (size_t i = 0; i < asked->question_count; i++) {
        const question *q = &asked->questions[i];
        if (q->options)
            add_tested_paths(p, &paths, &q->options->selectors);
        for (size_t k = 0; k < q->analysis->key_count; k++)
            if (q->analysis->keys[k].path)
                arg_paths_add(p, &paths, q->analysis->keys[k].path);
    }
    return paths;
}

/* The view of a question with selectors of its own. Its range is still that of the query. */
static bool replay_own(const view *v, pool *p, const options *own, const analysis *const *used,
                       table *const *answers, size_t count)
{
    view narrowed = *v;
    return (narrowed.selection = selection_create(p, v->trace, &own->selectors)) &&
           analyses_run(&narrowed, &own->analysis, used, answers, count);
}

/* Questions that stand together, and share a range and options, share one replay. */
static bool answer(const plan *asked, view *v, file_answers *out, pool *kept)
{
    job *j = v->trace->job;
    const analysis_options *settings = &asked->query->options.analysis;
    const analysis **used = pool_array(kept, asked->question_count, sizeof(const analysis *));
    out->answers = pool_array(kept, asked->question_count, sizeof(table *));
    for (size_t first = 0, end = 0;
         used && out->answers && first < asked->question_count && !job_failed(j); first = end) {
        const question *leader = &asked->questions[first];
        for (; end < asked->question_count && asked->questions[end].range == leader->range &&
               asked->questions[end].options == leader->options;
             end++) {
            used[end] = analysis_used(&asked->questions[end], out);
            out->answers[end] = analysis_table(j, used[end], settings_of(asked->query, leader),
                                               &asked->questions[end].choice);
        }
        pool *for_range = pool_create(j, "occurrences of the range");
        if (job_failed(j) || !view_set_range(v, for_range, leader->range, settings))
            break;
        if (leader->options)
            replay_own(v, for_range, leader->options, used + first, out->answers + first,
                       end - first);
        else
            analyses_run(v, settings, used + first, out->answers + first, end - first);
        if (first == 0 && !job_failed(j) && plan_found_nothing(asked, out))
            out->rows_elsewhere = find_rows_elsewhere(asked, v, out, kept);
        pool_destroy(for_range);
    }
    return !job_failed(j);
}

static bool examine(const plan *asked, const trace *t, source *from, file_answers *out,
                    pool *passing)
{
    const options *o = &asked->query->options;
    view v = {.trace = t, .selection = selection_create(passing, t, &o->selectors), .source = from};
    if (!v.selection || !describe(asked, v.selection, out) ||
        !answer(asked, &v, out, pool_create(t->job, "rows")))
        return false;
    if (!asked->visit)
        return true;
    out->warnings = t->job->warnings;
    return view_set_range(&v, passing, o->ranges.count ? o->ranges.items[0] : NULL, &o->analysis) &&
           asked->visit(asked, &v, out);
}

bool answer_file(file_run *r, const plan *asked, const char *path, size_t threads, file_mode mode)
{
    query *q = asked->query;
    *r = (file_run){.file_answers.path = path};
    job_init(&r->job, &q->resources, path);
    r->job.is_tentative = mode == FILE_BESIDE_OTHERS;
    const unsigned needs = needs_of(asked);
    q->flags_heeded |= flags_heeded_by(asked);
    pool *passing = pool_create(&r->job, "buffers");
    source *from =
        source_open(passing, (mode == FILE_MAY_BE_MAPPED && q->options.map_files ? SOURCE_MAP : 0) |
                                 (needs & NEED_TEXT ? SOURCE_REREAD : 0) |
                                 (threads <= MOST_THREADS_FOR_WIDE_BLOCKS ? SOURCE_WIDE : 0));
    trace *t = from
                   ? trace_create(&r->job, needs, arg_paths_of(passing, asked), q->options.maps_dir)
                   : NULL;
    if (!t || !parse_source(t, from, threads) || !trace_resolve(t))
        return false;
    r->is_part_of_build = trace_is_clangs(t);
    if (t->facts.format == FORMAT_SUMMARY)
        r->summary = t;
    else if (examine(asked, t, from, &r->file_answers, passing))
        trace_destroy(t);
    source_close(from);
    pool_destroy(passing);
    if (!asked->ignores_warnings_of_visit)
        r->file_answers.warnings = r->job.warnings;
    r->file_answers.warning_details = r->job.warning_detail;
    return !job_failed(&r->job);
}
