/* Reads traces, profiles and summaries in JSON. It finds the long arrays, lets the fast path have
 * them, and recovers from damage. */
#include "format/json/state.h"

#include "base/utf8.h"
#include "json/number.h"

/* Without a byte order mark. */
static str head_text(const json_reader *d)
{
    return without_byte_order_mark(d->from->head);
}

static bool recognises(str head, bool is_whole)
{
    const str text = without_byte_order_mark(head);
    return is_whole ? !sniff_head(text) : sniff_is_json(text);
}

static void *create(reading *from)
{
    pool *p = from->pool;
    json_reader *d = POOL_NEW(p, json_reader);
    if (!d)
        return NULL;
    d->from = from;
    d->pool = p;
    d->job = pool_job(p);
    d->tally = &from->tally;
    json_tokenizer_init(&d->tokens, p, &d->tally->warnings);
    whole_members_init(&d->members, p);
    metadata_init(&d->metadata, p);
    d->items = (item_reader){from->sink, d->tally, {.pool = p}};
    d->rank = UNKNOWN;
    d->capture.out.text.pool = d->summary_part.out.text.pool = d->copy.text.pool = d->key.pool =
        d->start_time.pool = d->end_time.pool = p;
    return d;
}

void reader_enter_items(json_reader *d, item_kind kind, size_t depth)
{
    d->place = PLACE_ITEMS;
    d->kind = kind;
    d->items_depth = depth;
    d->event_arrays += reader_holds_events(d);
}

static void deliver_capture(json_reader *d)
{
    const json_capture *c = &d->capture;
    const mended_item item = {buffer_str(&c->out.text), c->offset,
                              json_tokenizer_offset(&d->tokens) - c->offset, c->dropped_args};
    if (job_failed(d->job))
        return;
    if (d->on_trial && !items_recognise(&d->items, d->kind, item.json)) {
        reader_resume_hunt(d);
        return;
    }
    d->on_trial = false;
    d->job->position = c->offset;
    if (c->dropped_name)
        job_fail(d->job, FAIL_LIMIT, "a name is longer than the limit of 1 MiB");
    else
        items_read_mended(&d->items, d->kind, &item);
}

static void take_item_token(json_reader *d, json_token token)
{
    const json_tokenizer *t = &d->tokens;
    if (token == JSON_OBJECT && t->depth == d->items_depth + 1) {
        /* V8's samples are numbers; Hermes's are objects. */
        if (d->kind == ITEMS_SAMPLE_IDS && d->tally->samples == 0)
            d->kind = ITEMS_STACK_SAMPLES;
        if (!items_are_numbers(d->kind))
            json_capture_start(&d->capture, t, token);
    }
    if (d->capture.active) {
        if (json_capture_add(&d->capture, t, token))
            deliver_capture(d);
    } else if (t->depth < d->items_depth) {
        d->place = t->depth ? PLACE_MEMBERS : PLACE_END;
    } else if (token == JSON_KEY && t->depth == d->items_depth + 2 && reader_holds_events(d) &&
               str_is(json_token_text(t), "ph")) {
        /* A bare array need not be closed, so one that is joined to it lies inside it. */
        warning_raise_to(&d->tally->warnings, WARN_SECOND_TRACE, t->token_offset, 1);
    } else if (t->depth == d->items_depth && token != JSON_COMMA && token != JSON_PART) {
        items_read_scalar(&d->items, d->kind, json_closes(token) ? STR("") : json_token_text(t),
                          t->token_offset);
    }
}

/* An outermost object that is itself an event starts a file with one event to a line. */
static void end_outermost_object(json_reader *d, bool captured)
{
    d->place = PLACE_END;
    if (!captured || job_failed(d->job) ||
        !items_recognise(&d->items, ITEMS_EVENTS, buffer_str(&d->capture.out.text)))
        return;
    d->bare = true;
    d->tokens.loose_depth = 1;
    json_tokenizer_restart(&d->tokens, 1);
    reader_enter_items(d, ITEMS_EVENT_LINES, 1);
    deliver_capture(d);
}

static void take_first_token(json_reader *d, json_token token)
{
    if (token == JSON_ARRAY) {
        d->bare = true;
        reader_enter_items(d, ITEMS_EVENTS, 1);
    } else if (token == JSON_OBJECT) {
        d->place = PLACE_MEMBERS;
        json_capture_start(&d->capture, &d->tokens, token);
        json_capture_add(&d->capture, &d->tokens, token);
    } else {
        d->place = PLACE_STOPPED;
    }
}

void reader_take_token(json_reader *d, json_token token)
{
    const bool may_be_event = d->capture.active && d->capture.outer_depth == 0;
    const bool captured = may_be_event && json_capture_add(&d->capture, &d->tokens, token);
    if (d->place == PLACE_ITEMS)
        take_item_token(d, token);
    else if (d->place == PLACE_INSIDE_MEMBER)
        reader_take_inner_token(d, token);
    else if (d->place == PLACE_VALUE)
        reader_take_value(d, token);
    else if (d->place == PLACE_START)
        take_first_token(d, token);
    else if (token == JSON_KEY)
        reader_take_key(d);
    else if (d->tokens.depth == 0)
        end_outermost_object(d, captured);
    d->last_token = token;
}

static item_kind items(const void *reader, bool only_between)
{
    const json_reader *d = reader;
    if (d->place != PLACE_ITEMS)
        return ITEMS_NONE;
    const bool is_between = d->tokens.depth == d->items_depth && !d->on_trial &&
                            json_tokenizer_between_items(&d->tokens);
    return is_between || !only_between ? d->kind : ITEMS_NONE;
}

static bool wants_more(const json_reader *d)
{
    return d->place != PLACE_STOPPED && !job_failed(d->job);
}

static void read_bytes(json_reader *d, str bytes)
{
    json_tokenizer *t = &d->tokens;
    json_tokenizer_push(t, bytes, d->offset);
    d->offset += bytes.len;
    while (wants_more(d)) {
        if (d->place == PLACE_TRAILING) {
            reader_search_trailing_text(d);
            break;
        }
        if (d->place == PLACE_HUNTING)
            reader_hunt(d);
        else if (items(d, true))
            t->at += items_read(&d->items, d->kind, str_between(t->at, t->end),
                                json_tokenizer_offset(t));
        const json_token token = d->place == PLACE_HUNTING ? JSON_MORE : json_tokenizer_next(t);
        if (token == JSON_MORE)
            break;
        if (token == JSON_TOO_DEEP)
            job_fail_at(d->job, FAIL_LIMIT, t->token_offset,
                        "JSON is nested deeper than the limit of %d levels", JSON_MAX_DEPTH);
        else if (token == JSON_INVALID)
            reader_recover(d);
        else
            reader_take_token(d, token);
    }
    d->job->position = d->offset;
}

static bool feed(void *reader, str bytes)
{
    json_reader *d = reader;
    if (d->offset == 0) {
        d->offset = bytes.len - without_byte_order_mark(bytes).len;
        bytes = str_from(bytes, d->offset);
        d->job->position = d->offset;
    }
    /* In pieces, so that the fast path never accepts what is too large for a capture. */
    while (bytes.len && wants_more(d)) {
        const str piece = str_first(bytes, MIB);
        read_bytes(d, piece);
        bytes = str_from(bytes, piece.len);
    }
    return wants_more(d);
}

static void skip(void *reader, size_t bytes)
{
    ((json_reader *)reader)->offset += bytes;
}

static bool ends_early(const json_reader *d)
{
    const json_tokenizer *t = &d->tokens;
    if (d->place == PLACE_END || d->place == PLACE_TRAILING || d->place == PLACE_STOPPED ||
        d->place == PLACE_HUNTING || d->on_trial)
        return false;
    /* A writer of a bare array need never close it. */
    return !(d->bare && t->depth == 1 && t->inside == INSIDE_NOTHING);
}

static input_format format_of(const json_reader *d)
{
    if (d->is_summary)
        return FORMAT_SUMMARY;
    if (d->legacy.is_heap_profile)
        return FORMAT_HEAPPROFILE;
    const bool no_events = d->tally->events == 0;
    if (no_events &&
        (reader_saw(d, MEMBER_NODES) || reader_saw(d, MEMBER_HEAD) || reader_saw(d, MEMBER_DELTAS)))
        return FORMAT_CPUPROFILE;
    return d->tally->samples && reader_saw(d, MEMBER_STACK_FRAMES) ? FORMAT_HERMES : FORMAT_TRACE;
}

static bool refuse_if_useless(json_reader *d, input_format format)
{
    const item_tally *tally = d->tally;
    const bool is_profile = format == FORMAT_CPUPROFILE;
    if (tally->events || (tally->samples && (tally->nodes || !is_profile)) ||
        (tally->nodes && !d->damaged))
        return true;
    if (tally->warnings.count[WARN_SECOND_TRACE])
        return job_fail_at(d->job, FAIL_DAMAGED, tally->warnings.first_offset[WARN_SECOND_TRACE],
                           "a trace starts here, after other JSON; give it a file of its own");
    const char *foreign = d->seen ? NULL : sniff_foreign_trace(head_text(d));
    if (foreign)
        return job_fail(d->job, FAIL_NOT_TRACE, "%s", foreign);
    if (d->place == PLACE_START)
        return job_fail(d->job, FAIL_DAMAGED,
                        d->damaged ? "the file is cut short before any text" : "the file is empty");
    const bool announced = reader_saw(d, MEMBER_EVENTS) || (is_profile && !tally->strangers) ||
                           (d->bare && !tally->strangers);
    if (tally->warnings.count[WARN_BROKEN_JSON] && !d->other_kind)
        return job_fail_at(d->job, announced ? FAIL_DAMAGED : FAIL_NOT_TRACE,
                           tally->warnings.first_offset[WARN_BROKEN_JSON],
                           "broken JSON, with no whole event or sample around it");
    if (d->damaged && !d->other_kind && !tally->strangers)
        return job_fail_at(d->job, FAIL_DAMAGED, d->offset,
                           "the file is cut short before its first whole %s",
                           is_profile ? "sample" : "event");
    if (!announced || (is_profile && !reader_saw(d, MEMBER_SAMPLES)))
        return job_fail(
            d->job, FAIL_NOT_TRACE, "%s",
            d->other_kind
                ? d->other_kind
                : "JSON, but not a trace or CPU profile: it has no events and no samples");
    if (!is_profile)
        warning_add(&d->tally->warnings, WARN_NO_EVENTS, NO_OFFSET);
    return true;
}

static bool finish_heap_profile(json_reader *d, document_facts *facts)
{
    warning_set *warnings = &d->tally->warnings;
    if (d->items.sink.calls->reads_json)
        return job_fail(d->job, FAIL_NOT_TRACE, "a heap profile, which holds no events or times");
    if (d->tally->events || d->tally->samples || reader_saw(d, MEMBER_NODES) ||
        reader_saw(d, MEMBER_DELTAS) || reader_saw(d, MEMBER_TIMESTAMPS))
        return job_fail(d->job, FAIL_DAMAGED, "it holds both a heap profile and times");
    legacy_head_end_heap(&d->legacy, &d->items);
    facts->start_time = 0;
    facts->end_time = d->legacy.allocated;
    /* Its own samples were counted as such. */
    warnings->count[WARN_NOT_AN_EVENT] = 0;
    if (facts->metadata[METADATA_COMMAND].len == 0 || d->metadata.lacks_freed)
        warning_add(warnings, WARN_ONLY_ALIVE, NO_OFFSET);
    return !job_failed(d->job);
}

static bool is_recording(const void *reader)
{
    const json_reader *d = reader;
    return !d->is_summary && (d->tally->events || d->tally->nodes || reader_saw(d, MEMBER_EVENTS) ||
                              reader_saw(d, MEMBER_HEAD) || reader_saw(d, MEMBER_STACK_FRAMES) ||
                              str_starts(head_text(d), "{\"snapshot\":"));
}

/* The legacy form counts these two in seconds. */
static int64_t profile_time(const json_reader *d, const buffer *text)
{
    int64_t ns;
    return parse_scaled(buffer_str(text), reader_saw(d, MEMBER_HEAD) ? 9 : 3, &ns) ? ns : UNKNOWN;
}

static bool finish(void *reader, bool cut, document_facts *facts)
{
    json_reader *d = reader;
    if (cut || (ends_early(d) && d->place != PLACE_START)) {
        warning_add(&d->tally->warnings, WARN_CUT_FILE, d->offset);
        d->damaged = true;
    }
    if (d->place == PLACE_TRAILING)
        warning_add(&d->tally->warnings, WARN_TRAILING_TEXT, d->trailing_offset);
    warning_add_many(&d->tally->warnings, WARN_EVENTS_DROPPED, NO_OFFSET,
                     d->metadata.dropped_events);
    const item_kind open = items(d, false);
    *facts = (document_facts){
        .format = format_of(d),
        .damaged = d->damaged,
        .is_one_array = d->event_arrays == 1 && !d->hunted,
        .left_open = open == ITEMS_EVENTS ||
                     (open != ITEMS_EVENT_LINES && d->tally->warnings.count[WARN_CUT_FILE]),
        .is_bare = d->bare,
        .has_torch_members =
            (d->named >> MEMBER_SCHEMA_VERSION & d->named >> MEMBER_DEVICES & 1) != 0,
        .has_metadata = d->has_metadata,
        .has_hermes_members = reader_saw(d, MEMBER_SAMPLES) && reader_saw(d, MEMBER_STACK_FRAMES),
        .embeds_scripts = d->metadata.embeds_scripts,
        .rank = d->rank,
        .start_time = profile_time(d, &d->start_time),
        .end_time = profile_time(d, &d->end_time)};
    for (int field = 0; field < METADATA_FIELDS; field++)
        facts->metadata[field] = buffer_str(&d->metadata.fields[field]);
    if (d->is_summary && (d->damaged || d->job->warnings.count[WARN_BAD_COMPRESSION]))
        return job_fail_at(d->job, FAIL_DAMAGED, json_tokenizer_offset(&d->tokens),
                           "the summary is cut short or damaged");
    if (facts->format == FORMAT_HEAPPROFILE)
        return finish_heap_profile(d, facts);
    return d->is_summary || (refuse_if_useless(d, facts->format) &&
                             (facts->format != FORMAT_CPUPROFILE ||
                              embedded_events_push(&d->metadata.embedded, &d->items, facts)));
}

const format_reader json_format = {recognises, create, feed, finish, is_recording, items, skip};
