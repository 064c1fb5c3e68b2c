#include "query/answer_file.h"

#include <stdio.h>

#include "index/answers.h"
#include "index/fetched_args.h"
#include "query/heap_profiles.h"
#include "query/node_threads.h"
#include "query/open_trace.h"
#include "query/range_names.h"
#include "query/rows_elsewhere.h"
#include "query/unmatched.h"
#include "query/unused_flags.h"
#include "query/view_range.h"
#include "trace/args.h"

static cell producer_of(const trace *t)
{
    const char *name = producer_traits_of[t->producer].name;
    return name ? cell_text(str_of(name)) : NULL_CELL;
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
    job *j = pool_job(chosen->pool);
    const cell path = cell_text(str_of(out->path));
    out->has_samples = selection_has_any_samples(chosen);
    out->has_only_spans = !out->has_samples && !has_any_slices(chosen) && trace_has_all_spans(t) &&
                          spool_count(&t->spool, LANE_SPANS);
    if (!(out->input = inputs_table(j)) || !(out->threads = threads_table(j)))
        return false;
    table_add(
        out->input,
        (cell[]){path, cell_text(str_of(format_name(t->facts.format))),
                 cell_number((int64_t)t->facts.events), cell_number((int64_t)t->samples),
                 cell_number(t->end - t->zero), producer_of(t), metadata_cell(t, METADATA_SOURCE),
                 metadata_cell(t, METADATA_START_TIME), metadata_cell(t, METADATA_ORIGIN),
                 t->compiled.len ? cell_text(t->compiled) : NULL_CELL,
                 t->facts.logged_steps ? cell_number((int64_t)t->facts.logged_steps) : NULL_CELL});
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
    return !job_failed(j);
}

static need_set needs_of(const plan *asked)
{
    const options *o = &asked->query->options;
    const need_set for_spans = o->selectors.threads.count || o->selectors.processes.count
                                   ? top_spans.needs
                                   : NEED_SPARE_SPANS;
    need_set needs = asked->needs | selectors_need(&o->selectors) |
                     (features_of_plan(asked) & HAS_FUNCTIONS ? NEED_SCRIPTS : 0) |
                     (asked->visit && o->ranges.count ? range_needs(o->ranges.items[0]) : 0);
    for (size_t i = 0; i < asked->question_count; i++) {
        const question *q = &asked->questions[i];
        needs |= range_needs(q->range) | (q->selectors ? selectors_need(q->selectors) : 0) |
                 (q->only_without_slices ? for_spans : question_needs(q)) |
                 (q->fallback ? top_events.needs : 0) |
                 (q->fallback == FALL_TO_SPANS ? for_spans : 0);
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
        if (q->selectors)
            add_tested_paths(p, &paths, q->selectors);
        const key_list keys = question_keys(q);
        for (size_t k = 0; k < keys.count; k++)
            if (keys.items[k].path)
                arg_paths_add(p, &paths, keys.items[k].path);
    }
    return paths;
}

/* A question with selectors of its own still has its range found through those of the query, unless
 * they are a section's, which stand for a command line. */
static bool answer_together(const plan *asked, view *v, pool *p, const question *questions,
                            table **answers, size_t count)
{
    const selectors *own = questions->selectors;
    const analysis_options *settings = &asked->query->options.analysis;
    if (!view_set_range(v, p, questions->section ? NULL : questions->range, settings))
        return false;
    if (v->trace->index && v->trace->arg_paths.count &&
        !(own ? index_give_up(v->job) : fetch_args(v, p, questions, count)))
        return false;
    view narrowed;
    return view_derive(&narrowed, v, p, (view_change){.selectors = own}) &&
           (!questions->section || view_set_range(&narrowed, p, questions->range, settings)) &&
           find_answers(&narrowed, p, questions, answers, count);
}

/* Questions that stand together, and share a range and selectors, share one replay. */
static bool answer(const plan *asked, view *v, file_answers *out, pool *kept)
{
    const size_t count = asked->question_count;
    question *own = POOL_ARRAY(kept, question, count);
    out->answers = pool_array(kept, count, sizeof(table *));
    for (size_t first = 0, end = 0; own && out->answers && first < count && !job_failed(v->job);
         first = end) {
        const question *leader = &asked->questions[first];
        for (; end < count && asked->questions[end].range == leader->range &&
               asked->questions[end].selectors == leader->selectors;
             end++) {
            own[end] = question_answered(&asked->questions[end], out);
            out->answers[end] = question_table(v->job, &own[end], &own[end].choice);
            if (out->answers[end] && is_only_file(&asked->query->options, out->path))
                question_divert(&own[end], v, out->answers[end]);
        }
        pool *for_range = pool_create(v->job, "occurrences of the range");
        if (!job_failed(v->job) &&
            answer_together(asked, v, for_range, own + first, out->answers + first, end - first) &&
            first == 0 && !asked->writes_index &&
            (asked->explains_no_rows
                 ? is_only_file(&asked->query->options, out->path) && !out->answers[0]->offered
                 : plan_found_nothing(asked, out)))
            out->rows_elsewhere = find_rows_elsewhere(asked, v, out, kept);
        pool_destroy(for_range);
    }
    return !job_failed(v->job);
}

bool begin_writing(const view *v, file_answers *answered, bool (*is_used)(uint32_t lane))
{
    return answered->has_begun_writing = index_verify(v->trace, v->job, is_used);
}

static bool visit(const plan *asked, view *v, file_work *r, pool *passing)
{
    const options *o = &asked->query->options;
    r->file_answers.warnings = r->job.warnings;
    if (v->trace->index && v->trace->arg_paths.count)
        return index_give_up(v->job);
    return view_set_range(v, passing, o->ranges.count ? o->ranges.items[0] : NULL, &o->analysis) &&
           (asked->visit_begins_writing || begin_writing(v, &r->file_answers, NULL)) &&
           asked->visit(asked, v, &r->file_answers);
}

/* What grouping and comparing runs goes by. */
static bool identify(const plan *asked, selection *chosen, file_answers *out, pool *kept)
{
    const options *o = &asked->query->options;
    const trace *t = chosen->trace;
    out->identity = identity_of_trace(kept, t);
    for (size_t i = 0; i < t->map_files.count; i++)
        (void)VEC_PUSH(kept, out->map_files, pool_copy(kept, str_of(t->map_files.items[i])));
    if (!asked->finds_unmatched_flags || job_failed(pool_job(kept)))
        return !job_failed(pool_job(kept));
    return t->index && selectors_test_args(&o->selectors)
               ? index_give_up(pool_job(kept))
               : find_unmatched_flags(kept, o, chosen, &out->unmatched_flags);
}

static bool examine(const plan *asked, const trace *t, const file_reading *reading, file_work *r)
{
    view v = {.trace = t,
              .job = &r->job,
              .selection = selection_create(reading->pool, t, &asked->query->options.selectors),
              .source = reading->source,
              .threads = reading->threads,
              .other_threads = node_threads_around(asked->query->node_threads, r->job.path)};
    pool *kept = pool_create(&r->job, "rows");
    v.trace = v.selection ? v.selection->trace : t;
    return v.selection && kept && unit_suits_plan(asked, t, &r->job) &&
           describe(asked, v.selection, &r->file_answers) &&
           identify(asked, v.selection, &r->file_answers, kept) &&
           answer(asked, &v, &r->file_answers, kept) &&
           (!asked->visit || visit(asked, &v, r, reading->pool));
}

static const open_trace *open_trace_at(const query *q, const char *path)
{
    for (size_t i = 0; i < q->open_traces.count; i++)
        if (strcmp(q->open_traces.items[i]->trace->path, path) == 0)
            return q->open_traces.items[i];
    return NULL;
}

static const char *maps_for(const plan *asked, const open_trace *open)
{
    const options *o = &asked->query->options;
    const char *maps = asked->is_of_base && o->base_maps ? o->base_maps : o->maps_dir;
    const bool are_its_own =
        maps && open && open->maps_as_typed && strcmp(maps, open->maps_as_typed) == 0;
    return are_its_own ? open->trace->maps_dir : maps;
}

static file_reading start_run(file_work *r, const plan *asked, const char *path, size_t threads,
                              file_mode mode)
{
    query *q = asked->query;
    *r = (file_work){.file_answers.path = path};
    job_init(&r->job, &q->resources, path);
    r->job.is_tentative = mode == FILE_BESIDE_OTHERS;
    pool *passing = pool_create(&r->job, "buffers");
    const open_trace *open = open_trace_at(q, path);
    return (file_reading){.options = &q->options,
                          .maps_dir = maps_for(asked, open),
                          .same_text = open ? open->text : NULL,
                          .same_index = open ? open->trace->index : NULL,
                          .pool = passing,
                          .threads = threads,
                          .may_map = mode == FILE_MAY_BE_MAPPED,
                          .outlines_are_enough = asked->outlines_are_enough,
                          .needs = needs_of(asked),
                          .arg_paths = passing ? arg_paths_of(passing, asked) : (string_list){0}};
}

static void keep_index(file_work *r, const file_reading *reading)
{
    const char *path;
    if (!job_failed(&r->job) && index_keep(reading->index, &path, &r->file_answers.index_bytes))
        r->file_answers.index_path = pool_copy(pool_create(&r->job, "paths"), str_of(path));
}

/* `t` may be NULL. It is destroyed if it is `own`. */
static bool finish_run(file_work *r, const plan *asked, const trace *t, trace *own,
                       const file_reading *reading)
{
    r->is_part_of_build = t && trace_traits(t)->is_part_of_build;
    r->is_empty_array =
        t && t->facts.is_bare && t->facts.events == 0 && !t->facts.left_open && !t->facts.damaged;
    if (t && t->facts.format == FORMAT_SUMMARY) {
        r->summary = t;
    } else if (t) {
        if (own)
            own->job = NULL;
        if (examine(asked, t, reading, r))
            trace_destroy(own);
    }
    if (asked->writes_index)
        keep_index(r, reading);
    if (reading->source)
        source_close(reading->source);
    pool_destroy(reading->pool);
    if (!asked->ignores_warnings_of_visit)
        r->file_answers.warnings = r->job.warnings;
    r->file_answers.warning_details = r->job.warning_detail;
    return !job_failed(&r->job);
}

static bool answer_from(file_work *r, const plan *asked, trace *own, const file_reading *reading)
{
    return finish_run(r, asked, own, own, reading);
}

static bool write_index(file_work *r, const plan *asked, file_reading *reading)
{
    trace *t = read_into_index(reading, asked->timed, asked->timed_count);
    if (t || job_failed(&r->job))
        return answer_from(r, asked, t, reading);
    snprintf(r->index_note, sizeof r->index_note,
             "%s: it has a flaw that an index cannot keep, so some questions still read the text",
             r->job.path);
    return answer_from(r, asked, read_from_text(reading), reading);
}

/* Whether the text could give another outcome than the index did. */
static bool deserves_second_try(const file_work *r)
{
    const failure kind = r->job.failure;
    return kind != FAIL_NONE && kind != FAIL_USAGE && kind != FAIL_NO_MATCH &&
           !r->file_answers.has_begun_writing;
}

/* False if the text must be read. `note` then says why, if the user should know. */
static bool answer_from_index(file_work *r, const plan *asked, file_reading *reading,
                              const char *index_path, char note[MESSAGE_MAX])
{
    snprintf(note, MESSAGE_MAX, "%s: the index is passed over: ", index_path);
    trace *t = read_from_index(reading, index_path);
    answer_from(r, asked, t, reading);
    if (t && !deserves_second_try(r))
        return true;
    if (r->job.failure == FAIL_DAMAGED)
        snprintf(note + strlen(note), MESSAGE_MAX - strlen(note), "%.200s", r->job.message);
    else
        note[0] = '\0';
    return false;
}

bool answer_file(file_work *r, const plan *asked, const char *path, size_t threads, file_mode mode)
{
    if (!asked->writes_index)
        asked->query->features |= features_of_plan(asked);
    file_reading reading = start_run(r, asked, path, threads, mode);
    if (job_failed(&r->job))
        return false;
    if (asked->writes_index)
        return write_index(r, asked, &reading);
    const open_trace *open = open_trace_at(asked->query, path);
    const trace *lent = open ? open_trace_lend(open, &reading) : NULL;
    if (lent) {
        finish_run(r, asked, lent, NULL, &reading);
        if (!lent->index || !deserves_second_try(r))
            return !job_failed(&r->job);
        job_release(&r->job);
        reading = start_run(r, asked, path, threads, mode);
    }
    const char *index_path = !open || open->trace->index ? find_index(&reading) : NULL;
    char note[MESSAGE_MAX] = "";
    if (index_path) {
        if (answer_from_index(r, asked, &reading, index_path, note))
            return !job_failed(&r->job);
        job_release(&r->job);
        reading = start_run(r, asked, path, threads, mode);
    }
    memcpy(r->index_note, note, sizeof note);
    r->lacks_index = !index_path || note[0];
    return answer_from(r, asked, job_failed(&r->job) ? NULL : read_from_text(&reading), &reading);
}
