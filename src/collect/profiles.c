/* Turns every form that a profile comes in into notes: chunks in a trace, one whole event, a
 * document of its own, and Hermes's samples. */
#include "collect/collector.h"
#include "collect/profile_notes.h"
#include "format/json/node.h"
#include "format/json/series.h"
#include "json/number.h"
#include "json/walk.h"

/* Tags that keep the kinds of profile apart in the dict. An event's offset is added to the last. */
enum { KEY_OF_CHUNKS = 1, KEY_OF_STACK_SAMPLES, KEY_OF_WHOLE_EVENT };

/* Returns where the note starts, for end_note(). */
static size_t start_note(collector *c, note_kind kind, uint32_t profile_id, const void *body,
                         size_t size)
{
    buffer *notes = &c->result->notes;
    const size_t start = notes->len;
    char *room = buffer_room(notes, sizeof(note_header) + size);
    if (room) {
        memcpy(room, &(note_header){kind, profile_id, 0}, sizeof(note_header));
        memcpy(room + sizeof(note_header), body, size);
        notes->len += sizeof(note_header) + size;
    }
    return start;
}

/* Writes the body again, and counts what was appended since as its extra bytes. */
static void end_note(collector *c, size_t start, const void *body, size_t size)
{
    const buffer *notes = &c->result->notes;
    if (job_failed(c->trace->job))
        return;
    const uint32_t extra = (uint32_t)(notes->len - start - sizeof(note_header) - size);
    memcpy(notes->bytes + start + offsetof(note_header, extra), &extra, sizeof extra);
    memcpy(notes->bytes + start + sizeof(note_header), body, size);
}

static uint32_t small_count(int64_t count)
{
    return (uint32_t)max64(0, min64(count, INT32_MAX));
}

static void add_ticks(collector *c, str ticks)
{
    json_walk list = json_walk_over(ticks);
    while (json_walk_item(&list)) {
        line_ticks entry = {0};
        json_walk w = json_walk_enter(&list);
        while (json_walk_member(&w)) {
            const int64_t value = json_integer(json_walk_value(&w));
            if (json_walk_key_is(&w, "line"))
                entry.line = position_from_one(value);
            else if (json_walk_key_is(&w, "ticks"))
                entry.ticks = small_count(value);
        }
        json_walk_leave(&list, &w);
        buffer_add(&c->result->notes, &entry, sizeof entry);
    }
}

static void note_node(collector *c, uint32_t profile_id, const profile_node *node)
{
    if (!(c->needs & NEED_SAMPLES))
        return;
    node_note note = {node->id,
                      node->parent,
                      cached_id(&c->frames, trace_frame_key(node->frame)),
                      small_count(node->hit_count),
                      node->location >= 0 ? small_count(node->location) : NO_ID,
                      0};
    const size_t start = start_note(c, NOTE_NODE, profile_id, &note, sizeof note);
    for (json_walk w = json_walk_over(node->children); json_walk_item(&w); note.children++) {
        const int64_t child = json_integer(json_walk_value(&w));
        buffer_add(&c->result->notes, &child, sizeof child);
    }
    if (c->needs & NEED_LINES)
        add_ticks(c, node->position_ticks);
    end_note(c, start, &note, sizeof note);
}

static void note_numbers(collector *c, uint32_t profile_id, series kind, const int64_t *values,
                         size_t count, size_t from_end)
{
    numbers_note note = {.kind = kind, .count = (uint32_t)count, .from_end = (uint32_t)from_end};
    if (count == 0)
        return;
    if (kind == SERIES_DELTAS || kind == SERIES_TIMES)
        note.times = summarise_times(values, count, kind == SERIES_TIMES);
    const size_t start = start_note(c, NOTE_NUMBERS, profile_id, &note, sizeof note);
    if (c->needs & NEED_SAMPLES)
        numbers_pack(&c->result->notes, values, count);
    end_note(c, start, &note, sizeof note);
}

/* Moves the note that starts there into the lane. */
static void hold_for_sorting(collector *c, const event *e, size_t start)
{
    buffer *notes = &c->result->notes;
    const chunk_note held = {e->ts, e->offset, c->chunk_notes++,
                             str_from(buffer_str(notes), start)};
    collect(c, LANE_CHUNKS, chunk_note_pack(&held));
    notes->len = start;
}

/* Notes the items of a valid array, but no more than `most`, and returns how many there were. */
static size_t note_series(collector *c, const event *e, uint32_t profile_id, series kind, str array,
                          size_t most)
{
    int64_t values[NUMBERS_AT_MOST];
    size_t total = 0;
    for (json_walk w = json_walk_over(array); total < most && json_walk_item(&w);) {
        size_t count;
        w.at = series_parse(w.at, w.limit, kind, values,
                            min_size(NUMBERS_AT_MOST, most - total) - 1, &count);
        values[count++] = series_value(kind, json_walk_value(&w), &c->result->warnings, e->offset);
        const size_t start = c->result->notes.len;
        note_numbers(c, profile_id, kind, values, count, most == SIZE_MAX ? 0 : most - total);
        if (e->phase == 'P')
            hold_for_sorting(c, e, start);
        total += count;
    }
    return total;
}

/* The members of args.data, and of the cpuProfile in it, as JSON text. */
typedef struct {
    str nodes, samples, deltas, lines, columns, start, end, source;
} profile_parts;

static str *part_named(profile_parts *parts, const json_walk *w)
{
    return json_walk_key_is(w, "nodes")        ? &parts->nodes
           : json_walk_key_is(w, "samples")    ? &parts->samples
           : json_walk_key_is(w, "timeDeltas") ? &parts->deltas
           : json_walk_key_is(w, "lines")      ? &parts->lines
           : json_walk_key_is(w, "columns")    ? &parts->columns
           : json_walk_key_is(w, "startTime")  ? &parts->start
           : json_walk_key_is(w, "endTime")    ? &parts->end
           : json_walk_key_is(w, "source")     ? &parts->source
                                               : NULL;
}

static void note_nodes(collector *c, uint32_t profile_id, json_walk *w)
{
    while (json_walk_item(w)) {
        profile_node node;
        const char *end =
            *w->at == '{' ? node_parse(w->at, w->limit, w->max_depth, &node, &c->scratch) : NULL;
        if (end && node.id != UNKNOWN)
            note_node(c, profile_id, &node);
        if (end)
            w->at = end;
        else
            json_walk_value(w);
    }
}

/* This walks the text in place, since jsmn's tokens would take ten times the room of these arrays.
 * Unless the profile is NO_ID, its nodes are noted on the way, and are then not among the parts. */
static profile_parts find_parts(collector *c, const event *e, uint32_t profile_id)
{
    profile_parts parts = {0};
    json_walk walks[3] = {json_walk_over(event_text(e, FIELD_ARGS))};
    if (e->args_dropped)
        collect_args(c, e);
    for (int depth = 0; depth >= 0;) {
        json_walk *w = &walks[depth];
        if (!json_walk_member(w)) {
            if (depth-- > 0)
                json_walk_leave(&walks[depth], w);
        } else if (*w->at == '{' &&
                   (depth == 0 ? json_walk_key_is(w, "data")
                               : depth == 1 && json_walk_key_is(w, "cpuProfile"))) {
            walks[++depth] = json_walk_enter(w);
        } else if (depth && *w->at == '[' && json_walk_key_is(w, "nodes") && profile_id != NO_ID) {
            json_walk nodes = json_walk_enter(w);
            note_nodes(c, profile_id, &nodes);
            json_walk_leave(w, &nodes);
        } else {
            str *part = depth ? part_named(&parts, w) : NULL;
            const bool is_scalar =
                part == &parts.start || part == &parts.end || part == &parts.source;
            const bool fits = part && (is_scalar || *w->at == '[');
            const str value = json_walk_value(w);
            if (fits)
                *part = value;
        }
    }
    return parts;
}

static void note_all_series(collector *c, const event *e, uint32_t profile_id,
                            const profile_parts *parts)
{
    const size_t samples = note_series(c, e, profile_id, SERIES_NODES, parts->samples, SIZE_MAX);
    note_series(c, e, profile_id, SERIES_DELTAS, parts->deltas, SIZE_MAX);
    if (c->needs & NEED_LINES) {
        note_series(c, e, profile_id, SERIES_LINES, parts->lines, samples);
        note_series(c, e, profile_id, SERIES_COLUMNS, parts->columns, samples);
    }
}

static void note_profile(collector *c, const event *e, uint32_t profile_id, profile_note note)
{
    note.label = note.shares_tree ? NO_ID : collect_known_label(c, e);
    note.offset = e->offset;
    start_note(c, NOTE_PROFILE, profile_id, &note, sizeof note);
}

void collect_profile_event(collector *c, const event *e, uint32_t thread)
{
    const str name = event_text(e, FIELD_NAME);
    if (!str_is(name, "Profile") && !str_is(name, "ProfileChunk"))
        return;
    bool local;
    const uint32_t id =
        cached_id(&c->profiles, (dict_key){event_pid(e), event_id(e, &local), KEY_OF_CHUNKS});
    const profile_parts parts = find_parts(c, e, c->needs & NEED_SAMPLES ? id : NO_ID);
    /* Its own ts, not its startTime, which may be on another clock. */
    if (str_is(name, "Profile")) {
        const int rank = str_is(parts.source, "Internal")    ? 0
                         : str_is(parts.source, "Inspector") ? 1
                                                             : 2;
        note_profile(
            c, e, id,
            (profile_note){.thread = thread, .rank = rank, .start = e->ts, .end = UNKNOWN});
    }
    note_all_series(c, e, id, &parts);
}

void collect_whole_profile(collector *c, const event *e, uint32_t thread)
{
    const profile_parts parts = find_parts(c, e, NO_ID);
    if (parts.nodes.len == 0)
        return;
    const str none = {empty_padded, 0};
    const uint32_t id =
        cached_id(&c->profiles, (dict_key){none, none, KEY_OF_WHOLE_EVENT + e->offset});
    profile_note note = {.thread = thread, .rank = 2};
    if (!parse_scaled(parts.start, 3, &note.start))
        note.start = e->ts;
    if (!parse_scaled(parts.end, 3, &note.end))
        note.end = UNKNOWN;
    note_profile(c, e, id, note);
    json_walk nodes = json_walk_over(parts.nodes);
    if (c->needs & NEED_SAMPLES)
        note_nodes(c, id, &nodes);
    note_all_series(c, e, id, &parts);
}

void collect_document_node(void *target, const profile_node *node)
{
    collector *c = target;
    note_node(c, cached_id(&c->profiles, document_profile_key()), node);
}

void collect_document_numbers(void *target, series kind, const int64_t *values, size_t count)
{
    collector *c = target;
    note_numbers(c, cached_id(&c->profiles, document_profile_key()), kind, values, count, 0);
}

void collect_stack_sample(void *target, const event *e, int64_t node)
{
    collector *c = target;
    const uint32_t id =
        cached_id(&c->profiles, (dict_key){event_pid(e), event_tid(e), KEY_OF_STACK_SAMPLES});
    note_profile(
        c, e, id,
        (profile_note){
            .thread = collect_thread(c, e), .rank = 2, .shares_tree = true, .end = UNKNOWN});
    note_numbers(c, id, SERIES_NODES, &node, 1, 0);
    note_numbers(c, id, SERIES_TIMES, &e->ts, 1, 0);
}

void collect_stack_node(void *target, const profile_node *node)
{
    note_node(target, SHARED_TREE, node);
}

void collect_location(void *target, int64_t location, const call_frame *place)
{
    collector *c = target;
    const call_frame nameless = {{empty_padded, 0}, place->url, place->line, place->column};
    const location_note note = {small_count(location),
                                cached_id(&c->frames, trace_frame_key(nameless))};
    start_note(c, NOTE_LOCATION, 0, &note, sizeof note);
}
