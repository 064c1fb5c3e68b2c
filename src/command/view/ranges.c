/* The answers about one entry of the menu of threads, and one range. */
#include "analysis/path/path.h"
#include "analysis/registry.h"
#include "command/annotate/annotate.h"
#include "command/commands.h"
#include "command/output_choice.h"
#include "command/report/html_maker.h"
#include "command/report/source.h"
#include "command/view/answers.h"

/* More than a browser draws with ease. */
enum { MOST_FRAMES = 100000, MOST_FUNCTIONS = 100000, MOST_STEPS = 20000, MOST_LINES = 20000 };

/* Panels and tracks, as the report's own page makes them */

typedef struct {
    html_panels panels;
    panel_maker maker;
    json_answer *answer;
} live_part;

static live_part *begin_part(const view_visit *own, const query *q, view *v,
                             const file_answers *answered)
{
    pool *p = pool_create(v->job, "panels of the report");
    live_part *part = POOL_NEW(p, live_part);
    if (!part || !(part->answer = answer_begin(p)))
        return NULL;
    part->panels = (html_panels){.is_live = true, .by_subject = own->request->served->by_subject};
    html_timeline_init(&part->panels.timeline, v->job);
    part->panels.timeline.end = trace_recording_end(v->trace) - v->trace->zero;
    part->maker = panel_maker_of(q, &part->panels, v, p, answered->has_only_spans);
    return job_failed(v->job) ? NULL : part;
}

static void put_table_of(live_part *part, const char *key, timeline_table which)
{
    put_data_table(&part->answer->writer, key, part->maker.tables[which]);
}

static bool put_panel(const view_visit *own, const query *q, view *v, const file_answers *answered)
{
    live_part *part = begin_part(own, q, v, answered);
    table *found[PANEL_TABLES] = {0};
    if (!part || !ask_for_panel(&part->maker, v, part->maker.pool, MOST_FRAMES, found))
        return false;
    pool *p = part->maker.pool;
    data_writer *w = &part->answer->writer;
    table *functions = ranking_for_page(p, found[PANEL_RANKING], MOST_FUNCTIONS);
    flame graph;
    if (!functions || !flame_init(&graph, p, false) ||
        !flame_read_table(&graph, FLAME_NEW, found[PANEL_TREE], 1) ||
        !flame_arrange(&graph, true, MOST_FRAMES + 1))
        return false;
    put(&w->json, ",\"panels\":[");
    put_data_panel(w, &graph, functions, SIZE_MAX);
    put(&w->json, "]");
    add_stretches(&part->maker);
    put_table_of(part, "stretches", TABLE_OF_STRETCHES);
    return answer_end(part->answer, own->request);
}

bool answer_panel(page_request *r)
{
    view_visit visit = {sample_tree.needs | slice_tree.needs | top_events.needs, put_panel, r};
    return request_visit(request_entry(r), r->values[PARAMETER_RANGE], &visit);
}

static bool put_events(const view_visit *own, const query *q, view *v, const file_answers *answered)
{
    live_part *part = begin_part(own, q, v, answered);
    if (!part)
        return false;
    add_tracks(&part->maker);
    put_table_of(part, "buckets", TABLE_OF_BUCKETS);
    put_table_of(part, "events", TABLE_OF_EVENTS);
    put_table_of(part, "counters", TABLE_OF_COUNTERS);
    put_table_of(part, "omitted", TABLE_OF_OMITTED);
    return answer_end(part->answer, own->request);
}

bool answer_events(page_request *r)
{
    int64_t start, end;
    const bool is_stretch = r->values[PARAMETER_START] || r->values[PARAMETER_END];
    if (is_stretch &&
        !(request_time(r, PARAMETER_START, &start) && request_time(r, PARAMETER_END, &end)))
        return false;
    view_visit visit = {needs_of_tracks() | sample_tree.needs | slice_tree.needs, put_events, r};
    return request_visit(request_entry(r),
                         is_stretch ? range_of_times(r, max64(start, 0), end) : NULL, &visit);
}

/* The rows of commands */

/* For a query that may well match nothing. NULL then, and on failure. */
static table *rows_if_any(page_request *r, query *q)
{
    if (q && !query_run(q) && q->job.failure != FAIL_NO_MATCH)
        job_fail_like(r->job, &q->job);
    return q && !job_failed(&q->job) ? q->result.rows : NULL;
}

/* Only a browser records links. Bazel works out a path of its own, of which the range has a part.
 */
static bool put_path(const view_visit *own, const query *q, view *v, const file_answers *answered)
{
    live_part *part = begin_part(own, q, v, answered);
    if (!part)
        return false;
    const bool is_bazels = v->trace->producer == PRODUCER_BAZEL;
    const bool has_path = v->range_text && (is_bazels || v->trace->has_timeline);
    view asked = *v;
    asked.range_text = is_bazels ? NULL : v->range_text;
    column columns[STEP_COLUMNS];
    memcpy(columns, list_path.columns, sizeof columns);
    columns[STEP_PATH] = (column){"chart", COLUMN_INTEGER};
    table *out = table_give(table_create(v->job, columns, STEP_COLUMNS, NULL), part->maker.pool);
    table *steps =
        has_path ? ask(&asked, part->maker.pool, question_for(&part->maker, &list_path, MOST_STEPS))
                 : NULL;
    table_cursor c = steps && out ? table_open(steps) : (table_cursor){0};
    for (const cell *step; (step = table_next(&c));) {
        cell row[STEP_COLUMNS];
        memcpy(row, step, sizeof row);
        row[STEP_PATH] = cell_number(chart_of_thread(own->request->served, text_of(step[STEP_PID]),
                                                     text_of(step[STEP_TID])));
        table_add(out, row);
    }
    if (job_failed(v->job))
        return false;
    put_data_table(&part->answer->writer, "rows", out);
    return answer_end(part->answer, own->request);
}

bool answer_path(page_request *r)
{
    view_visit visit = {list_path.needs, put_path, r};
    return request_visit(request_entry(r), r->values[PARAMETER_RANGE], &visit);
}

static bool has_key(call_frame frame, const char *key, pool *p)
{
    buffer name = {.pool = p}, url = {.pool = p};
    return !key || strcmp(frame_identity(flame_abridged(frame, &name, &url), FLAME_FUNCTION).text,
                          key) == 0;
}

/* A name may be that of many functions, of which `key` tells one. Says whether its file may have
 * changed. */
static bool copy_lines_of_function(page_request *r, const result *annotated, table *out)
{
    const annotation *all = annotated->for_layouts;
    table_cursor c = table_open(annotated->rows);
    bool may_be_stale = false;
    for (size_t i = 0; i < all->functions.count; i++) {
        const annotated_function *function = &all->functions.items[i];
        const bool is_wanted = has_key(function->frame, r->values[PARAMETER_KEY], r->pool);
        may_be_stale |= is_wanted && (function->is_newer || function->does_not_fit);
        const cell *row;
        for (uint64_t left = function->rows; left && (row = table_next(&c)); left--)
            if (is_wanted && (out->offered < MOST_LINES || row[ANNOTATE_SELF].number))
                table_add(out, row);
    }
    table_close(&c);
    return may_be_stale;
}

static bool has_warning(const result *of, warning_kind kind)
{
    bool found = false;
    const int code = table_column(of->warnings, "code");
    table_cursor c = table_open(of->warnings);
    for (const cell *row; (row = table_next(&c));)
        found |= str_is(text_of(row[code]), warning_describe(kind)->code);
    return found;
}

bool answer_annotate(page_request *r)
{
    const char *name = r->values[PARAMETER_FUNCTION];
    query *q = request_query(r, &annotate_command, request_entry(r), r->values[PARAMETER_RANGE]);
    buffer exact = {.pool = r->pool};
    if (!q || !add_pattern_of_name(&exact, str_of(name ? name : "")))
        return false;
    q->options.by = exact.bytes;
    table *lines = rows_if_any(r, q),
          *out = table_create(r->job, annotate_columns, ANNOTATE_COLUMNS, NULL);
    const bool may_be_stale = lines && out && copy_lines_of_function(r, &q->result, out);
    json_answer *a = job_failed(r->job) ? NULL : answer_begin(r->pool);
    if (!a)
        return false;
    put_data_table(&a->writer, "rows", out);
    put(&a->writer.json, may_be_stale ? ",\"stale\":true" : "");
    put(&a->writer.json, lines && has_warning(&q->result, WARN_LINES_OF_WHOLE)
                             ? ",\"note\":\"A profile counts lines only over its whole run, so a "
                               "line may have time here that it took outside this range.\""
                             : "");
    return answer_end(a, r);
}

static bool pass_to_request(void *r, str bytes)
{
    return output_pass_on(((page_request *)r)->out, bytes);
}

bool answer_cut(page_request *r)
{
    const served_lane *entry = request_entry(r);
    if (!entry)
        return false;
    const bool is_track = entry->is_track;
    query *q = request_query(r, &cut_command, is_track ? NULL : entry, r->values[PARAMETER_RANGE]);
    /* As in the command that the page shows, a track comes with all that ran beside it. */
    if (q && is_track)
        q->options.selectors = (selectors){0};
    /* Nor has that command the user's selectors, if one of them would add to its -t. */
    else if (q && entry->thread && r->served->command_line->options.selectors.threads.count)
        q->options.selectors = (selectors){.threads = q->options.selectors.threads};
    output *out = q ? POOL_NEW(r->pool, output) : NULL;
    if (!out)
        return false;
    output_init_with_function(q->out = out, q->pool, pass_to_request, r);
    if (str_ends(str_of(r->served->name_for_cut), ".gz"))
        output_compress(out, COMPRESSION_GZIP);
    return request_run(r, q) && (output_finish(out) || job_fail_like(r->job, &q->job));
}
