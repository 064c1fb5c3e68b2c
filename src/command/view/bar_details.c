/* What a click on a bar shows: its self time, the args of its event, and what scheduled its task.
 */
#include "analysis/path/origin.h"
#include "analysis/registry.h"
#include "analysis/zoomed_chart.h"
#include "command/commands.h"
#include "command/view/answers.h"
#include "query/ask.h"
#include "render/cells.h"

typedef struct {
    page_request *request;
    const served_lane *lane;
    int64_t start, dur;
    uint64_t depth;

    bool is_found;
    bar_kind kind;
    buffer name, url;
    int64_t self;
} bar_details;

static void note_bar(void *state, const merged_bar *bar, call_frame frame, bar_kind kind)
{
    bar_details *d = state;
    if (bar->depth == d->depth + 1)
        d->self -= bar->busy;
    if (bar->depth != d->depth || bar->count > 1 || bar->start != d->start ||
        bar->end != d->start + d->dur)
        return;
    d->is_found = true;
    d->kind = kind;
    buffer_set(&d->name, frame.name);
    buffer_set(&d->url, frame.url);
}

/* With a grain of a nanosecond nothing is merged, so no child reaches past its parent. */
static bool find_bar(const view_visit *own, const query *q, view *v, const file_answers *answered)
{
    bar_details *d = own->state;
    (void)q, (void)answered;
    d->self = d->dur;
    return v->selection->chosen_count != 1 ||
           zoomed_chart_run(
               v,
               &(zoom_request){
                   {d->start, d->start + d->dur}, 1, d->request->served->by_subject, note_bar, d});
}

static table *events_at_start(const bar_details *d)
{
    query *q = request_query(d->request, &list_command, d->lane,
                             range_of_times(d->request, d->start, d->start + 1));
    if (!q)
        return NULL;
    q->options.by = list_events.name;
    q->options.rows = 0;
    return request_run(d->request, q) ? q->result.rows : NULL;
}

static void put_member(data_writer *w, const char *key, const column *c, cell value)
{
    putf(&w->json, ",\"%s\":", key);
    if (value.text.ptr)
        writer_put_string(w, value.text);
    else
        add_json_cell(&w->json.text, c, value);
}

static void put_cell_as(data_writer *w, const char *key, const table *t, const cell *row, int index)
{
    put_member(w, key, &t->columns[index], row ? row[index] : NULL_CELL);
}

/* A build's bar may be named after its subject. A bar may start later than its event, as where it
 * lies in a sample of another function. */
static bool is_event_of_bar(const bar_details *d, const table *t, const cell *row)
{
    const str name = role_text(t, row, ROLE_NAME), phase = role_text(t, row, ROLE_PHASE);
    const int64_t start = role_number(t, row, ROLE_START), dur = role_number(t, row, ROLE_DURATION);
    return (str_equal(name, buffer_str(&d->name)) || str_equal(name, buffer_str(&d->url))) &&
           (str_is(phase, "X") ? start <= d->start && start + dur >= d->start + d->dur
                               : str_is(phase, "B") && start == d->start);
}

/* Of events of one name inside each other, the shortest that holds the bar is its own. */
static void put_event(const bar_details *d, data_writer *w)
{
    table *events = d->kind == BAR_OF_FUNCTION || d->start < 0 ? NULL : events_at_start(d);
    if (!events) {
        put(&w->json, ",\"category\":null,\"args\":null");
        return;
    }
    const cell *best = NULL;
    table_cursor c = table_open(events);
    for (const cell *row; (row = table_next(&c));)
        if (is_event_of_bar(d, events, row) &&
            (!best ||
             role_number(events, row, ROLE_DURATION) < role_number(events, best, ROLE_DURATION)))
            best = table_copy_row(d->request->pool, events, row);
    put_cell_as(w, "category", events, best, table_column(events, "cat"));
    put_cell_as(w, "args", events, best, table_column(events, "args"));
}

static bool put_origin(const view_visit *own, const query *q, view *v, const file_answers *answered)
{
    data_writer *w = own->state;
    (void)answered;
    table *found =
        ask(v, pool_create(v->job, "rows"), (question){&task_origin, &q->options.analysis});
    const cell *row = found && table_row_count(found) ? table_first_row(found) : NULL;
    if (job_failed(v->job))
        return false;
    put(&w->json, row ? "{\"kind\":" : "null");
    if (!row)
        return true;
    writer_put_string(w, text_of(row[ORIGIN_KIND]));
    put_member(w, "chart", &found->columns[ORIGIN_LINE],
               cell_number(chart_of_thread(own->request->served, text_of(row[ORIGIN_PID]),
                                           text_of(row[ORIGIN_TID]))));
    put_cell_as(w, "start", found, row, ORIGIN_START);
    put_cell_as(w, "function", found, row, ORIGIN_FUNCTION);
    put_cell_as(w, "url", found, row, ORIGIN_URL);
    put_cell_as(w, "line", found, row, ORIGIN_LINE);
    put_cell_as(w, "detail", found, row, ORIGIN_DETAIL);
    put(&w->json, "}");
    return true;
}

static bool put_scheduler(const bar_details *d, data_writer *w)
{
    page_request *r = d->request;
    const bool may_have_links =
        d->start >= 0 && !d->lane->is_track && r->served->open.trace->has_timeline;
    put(&w->json, may_have_links ? ",\"scheduled\":" : ",\"scheduled\":null");
    return !may_have_links || request_visit(d->lane, range_of_times(r, d->start, d->start + d->dur),
                                            &(view_visit){task_origin.needs, put_origin, r, w});
}

bool answer_bar(page_request *r)
{
    const char *chart = r->values[PARAMETER_CHART];
    bar_details d = {r, request_chart(r, str_of(chart ? chart : "")), .name.pool = r->pool,
                     .url.pool = r->pool};
    view_visit visit = {NEED_SLICES | NEED_NAMES | NEED_SAMPLES, find_bar, r, &d, true};
    json_answer *a = answer_begin(r->pool);
    if (!a || !d.lane || !request_time(r, PARAMETER_START, &d.start) ||
        !request_time(r, PARAMETER_DUR, &d.dur) ||
        !request_number(r, PARAMETER_DEPTH, 0, UINT32_MAX, &d.depth) ||
        (d.dur > 0 && !request_visit(d.lane, NULL, &visit)))
        return false;
    if (!d.is_found)
        return job_fail(r->job, FAIL_NO_MATCH, "there is no such bar");
    data_writer *w = &a->writer;
    put(&w->json, ",\"name\":");
    writer_put_string(w, buffer_str(&d.name));
    putf(&w->json, ",\"start\":%s,\"dur\":%s,\"self\":%s", format_micros(d.start).text,
         format_micros(d.dur).text, format_micros(d.self).text);
    put_event(&d, w);
    return put_scheduler(&d, w) && answer_end(a, r);
}
