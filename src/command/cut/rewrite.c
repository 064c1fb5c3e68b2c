#include "command/cut/rewrite.h"

#include "command/cut/profile_metadata.h"
#include "command/cut/recorded_scripts.h"
#include "export/cpuprofile.h"
#include "index/text_parts.h"

static bool has_selector(const options *o)
{
    const selectors *s = &o->selectors;
    return o->ranges.count || s->threads.count || s->processes.count || s->categories.count ||
           s->conditions.count || s->focus || s->ignore || s->hide || o->name ||
           o->analysis.min > 0;
}

bool cut_selects(const options *o)
{
    return has_selector(o) || o->max_size;
}

bool cutter_init(cutter *c, pool *p, const view *v, const options *o)
{
    const trace *t = v->trace;
    *c = (cutter){o, v, t, p, cut_selects(o), .floor = NO_FLOOR};
    c->rewrites_profiles = v->range_text || v->selection->filters_stacks || o->max_size ||
                           t->facts.format == FORMAT_HERMES;
    profile_events_init(&c->profiles, p, v);
    return (c->choice = event_choice_create(p, v, max64(o->analysis.min, 0), o->name)) != NULL;
}

static int64_t end_of_range(const cutter *c)
{
    return min64(c->trace->end, max64(c->trace->zero, c->view->range->last.end));
}

/* Samples */

static bool keeps_samples_of(const cutter *c, uint32_t thread)
{
    return event_choice_has_thread(c->choice, thread) &&
           selection_has_samples(c->view->selection, thread);
}

/* The sample that ends a range such as fn:a..fn:b lies just outside it, and must be there to name
 * it again. */
static range *with_last_instant(pool *p, range *r)
{
    range *longer = range_create(p);
    for (uint64_t i = 0; longer && i < r->count; i++)
        range_add(longer, range_stretch(r, i).start, range_stretch(r, i).end + 1);
    return longer;
}

static profile_builder *profile_of_thread(const cutter *c, uint32_t thread)
{
    profile_builder *x = profile_builder_create(c->view->job);
    if (!x)
        return NULL;
    view around = *c->view;
    around.range = event_choice_sampled_range(c->choice, thread);
    if (around.range_text && c->options->ranges.items[0]->end.kind == END_FUNCTION)
        around.range = with_last_instant(x->pool, around.range);
    x->is_copy = true;
    x->step = c->step;
    x->is_cut_to_range = around.range_text != NULL;
    x->script_of_stack = c->profiles.script_of_stack;
    if (around.range && keeps_samples_of(c, thread))
        profile_builder_add_thread(x, &around, thread);
    return job_failed(c->view->job) ? NULL : x;
}

static bool put_profile_events(cutter *c)
{
    const trace *t = c->trace;
    for (size_t i = 0, number = 0; c->rewrites_profiles && i < t->thread_order.count; i++) {
        const uint32_t thread = t->thread_order.items[i];
        profile_builder *x = keeps_samples_of(c, thread) ? profile_of_thread(c, thread) : NULL;
        if (x && profile_builder_finish(x)) {
            profile_events_write(&c->profiles, &c->writer, x, thread, ++number);
            if (c->writer.keeps == KEEPS_NAMED_SCRIPTS)
                embedded_scripts_note_samples(&c->writer.scripts, x, c->view->range);
        }
        profile_builder_destroy(x);
    }
    return !job_failed(c->view->job);
}

/* Edges. Time zero is the first event's time, unless the browser marked it; and what lies past the
 * last event is not known to have been recorded. */

static void put_edge(cutter *c, uint32_t thread, const char *name, int64_t ts)
{
    buffer *text = &c->profiles.text;
    text->len = 0;
    add_event_head(text, c->trace, thread, str_of(name), STR("hotspan"), 'I', ts);
    if (buffer_add_str(text, STR(",\"s\":\"t\",\"args\":{}}")))
        trace_writer_event(&c->writer, buffer_str(text));
}

/* An edge is one more event, so it goes to a thread that `auto` chooses anyway. */
static uint32_t thread_for_edges(const cutter *c)
{
    const trace *t = c->trace;
    const selection *chosen = c->view->selection;
    if (chosen->main_thread != NO_ID && event_choice_has_thread(c->choice, chosen->main_thread))
        return chosen->main_thread;
    for (size_t i = 0; i < t->thread_order.count; i++)
        if (chosen->chosen[t->thread_order.items[i]])
            return t->thread_order.items[i];
    return NO_ID;
}

static void put_edges(cutter *c, time_bounds written)
{
    const trace *t = c->trace;
    const uint32_t thread = thread_for_edges(c);
    if (thread == NO_ID)
        return;
    if (!trace_saw(t, EVENT_STARTED_IN_BROWSER) && written.least > t->zero)
        put_edge(c, thread, "RecordingStart", t->zero);
    if (c->view->range_text && written.most < end_of_range(c))
        put_edge(c, thread, "RangeEnd", end_of_range(c));
}

/* Events */

static bool is_below_floor(const cutter *c, event_verdict v)
{
    return v.fate == EVENT_OPTIONAL &&
           (v.length != c->floor.length ? v.length < c->floor.length : v.group >= c->floor.group);
}

static void note_size(cutter *c, event_verdict verdict, uint64_t bytes)
{
    if (c->sizes && verdict.fate == EVENT_OPTIONAL)
        event_sizes_add(c->sizes, verdict, bytes);
}

static void note_written(cutter *c, const event *e)
{
    /* Only these count for the bounds whoever wrote the trace. */
    if (e->phase && strchr("XBEI", e->phase) && !str_ends(event_text(e, FIELD_NAME), "::UMA"))
        bounds_include(&c->written, e->ts, e->ts + (e->phase == 'X' ? max64(e->dur, 0) : 0));
    if (e->args_dropped && c->sizes == NULL)
        warning_add(&c->lost, WARN_ARGS_TOO_LARGE, e->offset);
}

/* A closed file would give no length to the slices that were still running. An end has the name as
 * it was written, and waits in the spool so that the innermost comes first. */
static void note_if_unfinished(cutter *c, const event *e)
{
    while (c->next_unfinished && unfinished_slice_unpack(c->next_unfinished).offset < e->offset)
        c->next_unfinished = spool_cursor_next(&c->unfinished);
    if (!c->next_unfinished || unfinished_slice_unpack(c->next_unfinished).offset != e->offset)
        return;
    const unfinished_slice s = unfinished_slice_unpack(c->next_unfinished);
    buffer *text = &c->profiles.text;
    text->len = 0;
    add_event_head(text, c->trace, s.thread, event_text(e, FIELD_NAME), event_text(e, FIELD_CAT),
                   'E', s.start + s.dur);
    if (buffer_add_char(text, '}'))
        spool_add(&c->missing_ends, 0,
                  &(record){.time = -e->ts,
                            .order = ~e->offset,
                            .blob = text->bytes,
                            .blob_len = (uint32_t)text->len});
}

static void put_missing_ends(cutter *c)
{
    spool_cursor_open(&c->unfinished, &c->missing_ends, 0);
    for (const record *r; (r = spool_cursor_next(&c->unfinished));)
        if (buffer_set(&c->profiles.text, record_blob(r)))
            trace_writer_event(&c->writer, buffer_str(&c->profiles.text));
}

/* What a cut keeps only to explain its range names no script. A half stands for its whole pair. */
static bool touches_range(const cutter *c, const event *e, event_verdict verdict)
{
    const int64_t length =
        verdict.fate == EVENT_OPTIONAL && verdict.length != LANDMARK_LENGTH ? verdict.length : 0;
    const bool is_end = e->phase == 'E' || e->phase == 'e' || e->phase == 'F';
    const int64_t start = is_end ? e->ts - length : e->ts;
    return !c->view->range_text || range_overlaps(c->view->range, start, start + length);
}

/* A script's events stay or go together, so none is dropped for being short. Those that an earlier
 * cut wrote as metadata are written anew. */
static event_verdict judge(cutter *c, const event *e, bool *is_script)
{
    const event_verdict essential = {EVENT_ESSENTIAL}, dropped = {EVENT_DROPPED};
    const event_verdict verdict = c->selects ? event_choice_judge(c->choice, e) : essential;
    *is_script =
        c->selects && verdict.fate != EVENT_DROPPED && event_choice_is_script(c->choice, e);
    return !*is_script ? verdict : c->drops_embedded || e->phase == 'M' ? dropped : essential;
}

static void take_event(void *target, const event *e)
{
    cutter *c = target;
    trace_writer_saw(&c->writer, e);
    bool is_script;
    const event_verdict verdict = judge(c, e, &is_script);
    if (verdict.fate == EVENT_DROPPED || is_below_floor(c, verdict))
        return;
    if (c->rewrites_profiles && event_is_of_profile(e)) {
        const uint32_t thread = event_choice_profiled_thread(c->choice, e);
        if (thread != NO_ID && c->readings == 0)
            profile_events_read(&c->profiles, thread, e);
        return;
    }
    const uint64_t before = json_printer_size(&c->writer.json);
    const str json = event_json(e);
    trace_writer_event(&c->writer, json);
    if (c->writer.keeps == KEEPS_NAMED_SCRIPTS && touches_range(c, e, verdict))
        embedded_scripts_note_event(&c->writer.scripts, json);
    if (is_script && dict_add(&c->copied_scripts, (dict_key){.tag = e->offset}) != NO_ID)
        c->writer.embedded_bytes += json_printer_size(&c->writer.json) - before;
    note_written(c, e);
    note_if_unfinished(c, e);
    note_size(c, verdict, json_printer_size(&c->writer.json) - before);
    const job *writing = pool_job(c->writer.json.out->text.pool);
    if (job_failed(writing))
        job_fail(c->view->job, FAIL_CANCELLED, "the output failed");
}

static void take_member(void *target, str piece)
{
    trace_writer_member(&((cutter *)target)->writer, piece);
}

static bool may_keep_from(void *target, const text_block *block, uint64_t end)
{
    return event_choice_may_keep_from(((cutter *)target)->choice, block, end);
}

static bool put_missing_scripts(cutter *c)
{
    const uint64_t before = json_printer_size(&c->writer.json);
    const bool ok = !c->selects || c->drops_embedded ||
                    put_recorded_scripts(&c->writer, c->view, &c->copied_scripts);
    c->writer.embedded_bytes += json_printer_size(&c->writer.json) - before;
    return ok;
}

static bool write_trace(cutter *c, output *out, bool with_samples)
{
    static const sink_calls calls = {.event = take_event, .other_members = take_member};
    const trace *t = c->trace;
    c->written = NO_BOUNDS;
    trace_writer_begin(&c->writer, c->pool, out, c->options->pretty);
    /* Without the samples it is not known which scripts are named, so all count for the size. */
    const bool chooses_scripts = with_samples &&
                                 (t->facts.embeds_scripts || store_size(&t->scripts)) &&
                                 has_selector(c->options);
    c->writer.keeps = c->drops_embedded ? KEEPS_NO_SCRIPTS
                      : chooses_scripts ? KEEPS_NAMED_SCRIPTS
                                        : KEEPS_ALL_SCRIPTS;
    c->unfinished.pool = c->pool;
    c->copied_scripts = (dict){.pool = c->pool};
    spool_init(&c->missing_ends, c->pool, c->view->job->resources->tuning.table_bytes);
    spool_cursor_open_settled(&c->unfinished, &t->spool, LANE_UNFINISHED);
    c->next_unfinished = spool_cursor_next(&c->unfinished);
    if (!event_choice_rewind(c->choice) ||
        !read_text_in_part(c->view, (sink){&calls, c}, may_keep_from))
        return false;
    c->readings++;
    put_missing_ends(c);
    warning_move(&c->view->job->warnings, &c->lost);
    if (c->selects || c->rewrites_profiles)
        put_edges(c, with_samples ? c->written : NO_BOUNDS);
    buffer members = {.pool = c->pool};
    /* A binary trace has no metadata to copy, and its cut must not pass for complete. */
    if (warning_tells_of_lost_packets(&c->view->job->warnings))
        buffer_add_str(&members, STR(INCOMPLETE_METADATA));
    return (!with_samples || put_profile_events(c)) && put_missing_scripts(c) &&
           cutter_add_members(c, &members) && trace_writer_end(&c->writer, buffer_str(&members));
}

/* A .cpuprofile */

static bool keeps_event_of_profile(void *state, const event *e)
{
    cutter *c = state;
    bool is_script;
    const event_verdict verdict = judge(c, e, &is_script);
    return verdict.fate != EVENT_DROPPED && !is_below_floor(c, verdict);
}

/* Writes the event itself, to learn its size. */
static bool measure_event_of_profile(void *state, const event *e)
{
    cutter *c = state;
    bool is_script;
    const event_verdict verdict = judge(c, e, &is_script);
    const uint64_t before = json_printer_size(&c->writer.json);
    if (verdict.fate != EVENT_DROPPED)
        trace_writer_event(&c->writer, e->json);
    note_size(c, verdict, json_printer_size(&c->writer.json) - before);
    return false;
}

static bool write_cpuprofile(cutter *c, output *out, bool with_events)
{
    const trace *t = c->trace;
    const uint32_t thread = t->thread_order.items[0];
    embedded_scripts named;
    const metadata_choice kept = {c->view,
                                  with_events ? keeps_event_of_profile : NULL,
                                  c,
                                  event_choice_sampled_range(c->choice, thread),
                                  c->step,
                                  .keeps_maps = with_events && !c->drops_embedded,
                                  .named = has_selector(c->options) ? &named : NULL};
    profile_builder *x = profile_of_thread(c, thread);
    if (!x)
        return false;
    buffer members = {.pool = x->pool};
    x->start = t->zero;
    x->end = end_of_range(c);
    if (c->selects && x->count == 0)
        job_fail(c->view->job, FAIL_NO_MATCH, "the selectors leave no sample");
    const bool is_built = !job_failed(c->view->job) && profile_builder_finish(x);
    embedded_scripts_init(&named, x->pool);
    if (is_built && kept.keeps_maps && kept.named && store_size(&t->source_maps))
        embedded_scripts_note_samples(&named, x, c->view->range);
    const bool ok = is_built && event_choice_rewind(c->choice) &&
                    profile_metadata_write(&kept, &x->metadata) &&
                    cutter_add_members(c, &members) &&
                    render_cpuprofile(&(json_printer){.out = out, .pretty = c->options->pretty}, x,
                                      buffer_str(&members));
    profile_builder_destroy(x);
    return ok;
}

static bool write_events_of_profile(cutter *c, output *out)
{
    const metadata_choice measured = {c->view, measure_event_of_profile, c,
                                      .keeps_maps = !c->drops_embedded};
    store others;
    store_init(&others, c->pool, c->view->job->resources->tuning.table_bytes);
    /* As if in the metadata of the profile. */
    c->writer = (trace_writer){.json = {out, c->options->pretty, .depth = 2},
                               .embedded_bytes = store_size(&c->trace->source_maps)};
    json_printer_put(&c->writer.json, ",\"traceEvents\":[");
    const bool ok = event_choice_rewind(c->choice) && profile_metadata_write(&measured, &others);
    json_printer_put(&c->writer.json, "],\"metadata\":{}");
    return ok && json_printer_add_stored(&c->writer.json, &others, 0, store_size(&others));
}

bool cutter_write(cutter *c, output *out)
{
    return c->trace->facts.format == FORMAT_CPUPROFILE ? write_cpuprofile(c, out, true)
                                                       : write_trace(c, out, true);
}

bool cutter_write_without_samples(cutter *c, output *out)
{
    if (c->trace->facts.format == FORMAT_CPUPROFILE)
        return (c->trace->facts.events == 0 && store_size(&c->trace->source_maps) == 0) ||
               write_events_of_profile(c, out);
    return write_trace(c, out, false);
}

bool cutter_write_samples(cutter *c, output *out)
{
    if (c->trace->facts.format == FORMAT_CPUPROFILE)
        return write_cpuprofile(c, out, false);
    /* As if in the midst of the events. */
    c->writer = (trace_writer){.json = {out, c->options->pretty, .depth = 2}, .events = 1};
    return put_profile_events(c);
}
