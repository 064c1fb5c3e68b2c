/* The report's page, with a menu of every thread and track, and what each number in it means. */
#include "command/output_choice.h"
#include "command/report/html_maker.h"
#include "command/view/answers.h"
#include "filter/tracks.h"

static html_timeline *timeline_of(const query *report)
{
    return &((html_panels *)report->state)->timeline;
}

static bool add_lanes(const view_visit *own, const query *q, view *v, const file_answers *answered)
{
    const query *report = own->state;
    pool *p = pool_create(v->job, "panels of the report");
    panel_maker maker = panel_maker_of(q, report->state, v, p, answered->has_only_spans);
    if (p)
        add_empty_charts(&maker, q);
    return !job_failed(v->job);
}

/* With --track the page has tracks alone. Other selectors that leave something out are about the
 * threads, so then it has none. */
static bool add_tracks_to_page(served_trace *s, query *report)
{
    static const char *every[] = {"*"};
    const selectors *wanted = &s->command_line->options.selectors;
    if (!wanted->tracks.count && selectors_need(wanted))
        return true;
    s->track_globs = wanted->tracks.count ? wanted->tracks : (string_list){every, 1};
    s->tracks = s->open;
    s->tracks.trace =
        trace_of_tracks(pool_create(&s->opening, "tracks"), s->open.trace, s->track_globs, true);
    if (!s->tracks.trace)
        return job_fail_like(&report->job, &s->opening);
    page_request asking = {s, .job = &report->job, .pool = report->pool};
    return wanted->tracks.count || s->tracks.trace->threads.count == 0 ||
           request_visit(&(served_lane){.is_track = true}, NULL,
                         &(view_visit){NEED_SLICES, add_lanes, &asking, report});
}

static str kept_text(pool *p, cell value)
{
    const char *copy = pool_copy(p, text_of(value));
    return copy ? (str){copy, text_of(value).len} : STR("");
}

static bool number_lanes(served_trace *s, const html_timeline *timeline, uint64_t first_track)
{
    pool *p = s->command_line->pool;
    if (!VEC_COVER(p, s->entries,
                   max_size(table_row_count(timeline->tables[TABLE_OF_THREADS]), 1) - 1))
        return false;
    for (size_t i = first_track; i < s->entries.count; i++)
        s->entries.items[i].is_track = true;
    table_cursor charts = table_open(timeline->tables[TABLE_OF_CHARTS]),
                 lanes = table_open(timeline->tables[TABLE_OF_LANES]);
    for (const cell *chart, *lane; (chart = table_next(&charts)) && (lane = table_next(&lanes)) &&
                                   VEC_PUSH(p, s->charts, (uint32_t)chart[CHART_THREAD].number);) {
        served_lane *own = &s->entries.items[VEC_LAST(s->charts)];
        own->pid = kept_text(p, lane[LANE_PID]);
        own->tid = kept_text(p, lane[LANE_TID]);
        if (own > s->entries.items)
            own->thread = pool_printf(p, "%s:%s", own->pid.ptr, own->tid.ptr);
    }
    return !job_failed(pool_job(p));
}

static bool add_to_page(void *page, str bytes)
{
    return buffer_add_str(page, bytes);
}

bool served_make_page(served_trace *s, query *report)
{
    job *j = &s->command_line->job;
    if (s->open.trace->facts.format == FORMAT_HEAPPROFILE)
        return job_fail(j, FAIL_USAGE,
                        "%s: a heap profile has no timeline to view; use -o report.html", s->path);
    report->options.format = "html";
    const result_layout *layout = choose_layout(report);
    report->options.room.sections |= ROOM_FOR_REQUESTS;
    /* The answers that an index keeps are those for the report's own needs. */
    s->open.lends_only_index = s->open.trace->index != NULL;
    const bool has_run = query_run(report);
    s->open.lends_only_index = false;
    if (!has_run)
        return job_fail_like(j, &report->job);
    s->name_for_cut = report->result.words.name_for_cut;
    const uint64_t first_track =
        report->options.selectors.tracks.count
            ? 0
            : table_row_count(timeline_of(report)->tables[TABLE_OF_THREADS]);
    output out;
    output_init_with_function(&out, report->pool, add_to_page, &s->page);
    return served_keep_args(s) &&
           ((add_tracks_to_page(s, report) && write_result(report, layout, &out) &&
             output_finish(&out)) ||
            job_fail_like(j, &report->job)) &&
           number_lanes(s, timeline_of(report), first_track);
}
