/* In which pass over the files the HTML report's timeline is made. */
#include "command/report/html_panels.h"

#include "analysis/registry.h"
#include "analysis/row_frames.h"
#include "analysis/tracks.h"
#include "base/file.h"
#include "command/report/html_maker.h"
#include "command/report/report.h"
#include "query/ninja_logs.h"
#include "query/picture_questions.h"

enum { BUCKETS = 480, ROWS_OF_A_LIST = 20 };

/* Each panel costs a replay. Past this many records in all, a huge trace gets fewer panels. */
#define REPLAY_BUDGET INT64_C(1000000000)

/* Whether most inputs are from a tool whose slices have subjects. */
static bool is_build(table *inputs)
{
    return producer_traits_of[inputs_main_producer(inputs)].has_subjects;
}

panel_maker panel_maker_of(const query *q, html_panels *panels, view *v, pool *p,
                           bool has_only_spans)
{
    panel_maker c = {.panels = panels,
                     .tables = panels->timeline.tables,
                     .settings = q->options.analysis,
                     .view = v,
                     .job = v->job,
                     .pool = p,
                     .has_only_spans = has_only_spans,
                     .has_stacks = selection_has_any_samples(v->selection),
                     .replay_budget = REPLAY_BUDGET,
                     .id.pool = p,
                     .name.pool = p,
                     .detail.pool = p};
    c.settings.timeline_buckets = BUCKETS;
    c.settings.min = UNKNOWN;
    return c;
}

static bool visit(const plan *asked, view *v, file_answers *answered)
{
    if (v->trace->facts.format == FORMAT_HEAPPROFILE)
        return true;
    const query *q = asked->query;
    html_panels *panels = q->state;
    html_timeline *timeline = &panels->timeline;
    job *j = v->job;
    pool *p = pool_create(j, "panels of the report");
    /* With --track, this gives the view the trace whose threads are the tracks. */
    view own;
    if (!p || !view_derive(&own, v, p, (view_change){0}))
        return false;
    v = &own;
    panel_maker c = panel_maker_of(q, panels, &own, p, answered->has_only_spans);
    const int64_t start = range_time_at(v->range, view_start(v)) - v->trace->zero + panels->shift,
                  end = range_time_at(v->range, view_end(v)) - v->trace->zero + panels->shift;
    timeline->start = panels->visited ? min64(timeline->start, start) : start;
    timeline->end = panels->visited ? max64(timeline->end, end) : end;
    timeline->is_of_browser = v->trace->page.main_thread != NO_ID;
    panels->visited = true;
    c.kept = kept_samples_create(p, v);
    if (panels->is_live)
        add_empty_charts(&c, q);
    else if (v->trace->producer == PRODUCER_NINJA && (timeline->files == 1 || panels->traces))
        add_steps(&c, q);
    else if (timeline->files > 1)
        add_charts_of_file(&c, q, min_size(timeline->files, MOST_FILES_WITH_CHARTS));
    else
        add_threads(&c, q);
    pool_destroy(p);
    return !job_failed(j);
}

static bool visit_unless_build(const plan *asked, view *v, file_answers *answered)
{
    return is_build(answered->input) || visit(asked, v, answered);
}

void ask_for_visit(plan *asked)
{
    /* With the needs of the report alone, an index has the answers. This visit writes nothing. */
    asked->visit_begins_writing = ((const html_panels *)asked->query->state)->is_live;
    asked->needs |= list_threads.needs;
    if (!asked->visit_begins_writing)
        asked->needs |= needs_of_tracks() | spare_tracks.needs | indexed_threads.needs |
                        sample_tree.needs | slice_tree.needs | top_events.needs;
    asked->visit = visit;
    asked->ignores_warnings_of_visit = true;
}

static table *list_table(query *q, const analysis *a)
{
    const row_choice longest = longest_rows(analysis_order(a).weight, ROWS_OF_A_LIST);
    return analysis_table(&q->job, a, &q->options.analysis, &longest);
}

bool html_panels_ask(html_panels *panels, plan *asked)
{
    query *q = asked->query;
    *panels = (html_panels){.is_live = has_room_for(&q->options, ROOM_FOR_REQUESTS)};
    q->state = panels;
    html_timeline_init(&panels->timeline, &q->job);
    panels->stalls = list_table(q, &list_tasks);
    for (size_t i = 0; i < MOST_OTHER_THREADS; i++) {
        panels->lists[i][LIST_OF_TASKS] = list_table(q, &list_tasks);
        panels->lists[i][LIST_OF_INPUTS] = list_table(q, &list_inputs);
        panels->lists[i][LIST_OF_TIMINGS] = list_table(q, &top_timings);
    }
    file_status status;
    if (q->options.inputs.count == 1 && !q->options.files_from &&
        !(file_status_of(q->options.inputs.items[0], &status) && status.type == FILE_IS_FOLDER)) {
        ask_for_visit(asked);
        asked->visit = visit_unless_build;
    }
    return !job_failed(&q->job);
}

static size_t ask_of_build(plan *again, summed_question *more)
{
    query *q = again->query;
    html_panels *panels = q->state;
    const report *r = q->result.for_layouts;
    if (!is_build(q->result.inputs))
        return 0;
    const uint64_t files = table_row_count(q->result.inputs);
    panels->by_subject = true;
    panels->most_events = events_with_subjects(files);
    table_cursor c = table_open(q->result.inputs);
    for (const cell *row; (row = table_next(&c));)
        panels->timeline.lacks_subjects |= (uint64_t)row[INPUT_EVENTS].number > panels->most_events;
    if (files == 1)
        ask_for_visit(again);
    const question *ranking = &r->summed[REPORT_HTML_TOP].question,
                   *tree = &r->summed[REPORT_HTML_TREE].question;
    *(panels->ranking = &more[0]) =
        (summed_question){{&top_subjects, ranking->settings, ranking->range, ranking->choice}};
    *(panels->tree = &more[1]) =
        (summed_question){{&subject_tree, tree->settings, tree->range, tree->choice,
                           .argument = &panels->most_events}};
    return 2;
}

size_t html_panels_ask_of_producer(plan *again, summed_question *summed, size_t count)
{
    query *q = again->query;
    html_panels *panels = q->state;
    if (!has_room_for(&q->options, ROOM_FOR_CHARTS) ||
        !(panels->sections = POOL_ARRAY(q->pool, section_questions, count + 1)))
        return 0;
    summed_question *more = summed + count;
    size_t added = ask_of_build(again, more);
    for (size_t i = 0; i < count; i++) {
        const question *own = &summed[i].question;
        panels->sections[i].own = &summed[i];
        if (added == HTML_PRODUCER_QUESTIONS || !ranks_slices(own))
            continue;
        more[added] = (summed_question){question_of_row_frames(own, &panels->by_subject)};
        panels->sections[i].frames = &more[added++];
    }
    return added;
}
