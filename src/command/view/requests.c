/* From a request's parameters to its queries, and from those to its answer. */
#include "command/view/answers.h"

const char *const parameter_names[PARAMETERS] = {
    [PARAMETER_THREAD] = "thread", [PARAMETER_RANGE] = "range",       [PARAMETER_CHARTS] = "charts",
    [PARAMETER_CHART] = "chart",   [PARAMETER_START] = "start",       [PARAMETER_END] = "end",
    [PARAMETER_DUR] = "dur",       [PARAMETER_PIXELS] = "pixels",     [PARAMETER_ROWS] = "rows",
    [PARAMETER_DEPTH] = "depth",   [PARAMETER_FUNCTION] = "function", [PARAMETER_KEY] = "key",
};

static const request_kind kinds[] = {
    {"bars", answer_bars, .is_quick = true},
    {"bar", answer_bar},
    {"panel", answer_panel},
    {"events", answer_events},
    {"path", answer_path},
    {"annotate", answer_annotate},
    {"cut", answer_cut, .is_download = true},
};

const request_kind *request_kind_named(str name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (str_is(name, kinds[i].name))
            return &kinds[i];
    return NULL;
}

/* Parameters */

static bool refuse(page_request *r, parameter which)
{
    return job_fail(r->job, FAIL_USAGE, "the parameter '%s' is missing or wrong",
                    parameter_names[which]);
}

static str value_of(const page_request *r, parameter which)
{
    return str_of(r->values[which] ? r->values[which] : "");
}

static bool parse_below(str text, uint64_t limit, uint64_t *out)
{
    *out = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] < '0' || text.ptr[i] > '9' || *out >= limit)
            return false;
        *out = 10 * *out + (uint64_t)(text.ptr[i] - '0');
    }
    return text.len && *out < limit;
}

bool request_number(page_request *r, parameter which, uint64_t least, uint64_t most, uint64_t *out)
{
    return (parse_below(value_of(r, which), most + 1, out) && *out >= least) || refuse(r, which);
}

bool request_time(page_request *r, parameter which, int64_t *out)
{
    return (parse_scaled(value_of(r, which), 3, out) && *out > -TIME_LIMIT / 4 &&
            *out < TIME_LIMIT / 4) ||
           refuse(r, which);
}

const served_lane *request_entry(page_request *r)
{
    uint64_t entry = 0;
    if (value_of(r, PARAMETER_THREAD).len &&
        !request_number(r, PARAMETER_THREAD, 0, r->served->entries.count - 1, &entry))
        return NULL;
    return &r->served->entries.items[entry];
}

const served_lane *request_chart(page_request *r, str number)
{
    const served_trace *s = r->served;
    uint64_t chart;
    if (parse_below(number, s->charts.count, &chart))
        return &s->entries.items[s->charts.items[chart]];
    job_fail(r->job, FAIL_USAGE, "there is no such chart");
    return NULL;
}

int64_t chart_of_thread(const served_trace *s, str pid, str tid)
{
    for (size_t chart = 0; chart < s->charts.count; chart++) {
        const served_lane *lane = &s->entries.items[s->charts.items[chart]];
        if (str_equal(lane->pid, pid) && str_equal(lane->tid, tid))
            return (int64_t)chart;
    }
    return UNKNOWN;
}

const char *range_of_times(page_request *r, int64_t start, int64_t end)
{
    buffer text = {.pool = r->pool};
    range_spec_write_times(&text, start, end);
    return buffer_str(&text).ptr;
}

/* Queries */

static void release_query(void *q)
{
    query_release(q);
}

static bool choose_entry(options *o, const served_trace *s, const served_lane *entry)
{
    const bool adds_tracks = entry && entry->is_track && !o->selectors.tracks.count;
    if (adds_tracks || (entry && entry->thread))
        o->selectors.threads = o->selectors.processes = (string_list){0};
    if (adds_tracks)
        o->selectors.tracks = s->track_globs;
    return !entry || !entry->thread || options_set(o, flag_named(STR("thread")), entry->thread);
}

query *request_query(page_request *r, const command *c, const served_lane *entry, const char *spec)
{
    query *q = job_failed(r->job) ? NULL : POOL_NEW(r->pool, query);
    if (!q)
        return NULL;
    const bool ok = served_begin_query(r->served, q, c, r->is_unwanted) &&
                    choose_entry(&q->options, r->served, entry) &&
                    (!spec || !*spec || options_set(&q->options, flag_named(STR("range")), spec));
    if (!ok)
        job_fail_like(r->job, &q->job);
    return pool_defer(r->pool, release_query, q) && ok ? q : NULL;
}

bool request_run(page_request *r, query *q)
{
    return q && (query_run(q) || job_fail_like(r->job, &q->job));
}

static bool call_visit(const plan *asked, view *v, file_answers *answered)
{
    const view_visit *own = asked->query->state;
    return own->visit(own, asked->query, v, answered);
}

/* A visit has no effect until it has succeeded, so it can start again if the index proves damaged.
 */
static bool run_visit(query *q)
{
    const view_visit *own = q->state;
    return plan_run_on_inputs(&(plan){q, .needs = own->needs, .features = HAS_FUNCTIONS,
                                      .visit = call_visit, .visit_begins_writing = true});
}

bool request_visit(const served_lane *entry, const char *spec, view_visit *visit)
{
    static const command visiting = {.name = "view", .run = run_visit};
    query *q = request_query(visit->request, &visiting, entry, spec);
    if (!q)
        return false;
    q->state = visit;
    if (visit->is_of_chart && entry->is_track && entry->thread) {
        q->options.selectors.tracks = (string_list){0};
        q->open_traces.items[0] = &visit->request->served->tracks;
    }
    return request_run(visit->request, q);
}

/* Answers */

json_answer *answer_begin(pool *p)
{
    json_answer *a = POOL_NEW(p, json_answer);
    if (!a)
        return NULL;
    a->result.is_live = true;
    a->draft = (draft){{.text.pool = p, .fd = -1}, &a->result, p};
    a->writer = writer_of_answer(&a->draft);
    put(&a->writer.json, "{\"live\":true");
    return a;
}

bool answer_end(json_answer *a, page_request *r)
{
    put(&a->writer.json, ",\"frames\":");
    writer_put_frames(&a->writer);
    put(&a->writer.json, "}");
    return !job_failed(pool_job(a->draft.pool)) &&
           output_pass_on(r->out, buffer_str(&a->writer.json.text));
}
