/* Puts an event into the common model, and gives it to the sink. */
#include "format/perfetto/state.h"
#include "json/merge.h"
#include "json/number.h"
#include "json/string.h"

/* About what the sink keeps of an event besides its texts. */
enum { EVENT_WEIGHT = 128 };

/* Room for four times and an id. */
enum { SCALARS_MAX_BYTES = 256 };

void add_hexadecimal(buffer *out, uint64_t number)
{
    const size_t digits = (size_t)(67 - __builtin_clzll(number | 1)) / 4;
    char *to = buffer_room(out, 2 + digits);
    if (!to)
        return;
    memcpy(to, "0x", 2);
    for (size_t i = 0; i < digits; i++)
        to[2 + i] = "0123456789abcdef"[number >> 4 * (digits - 1 - i) & 15];
    out->len += 2 + digits;
}

ALWAYS_INLINE void set_field(event *e, event_field field, str text)
{
    e->present |= 1u << field;
    e->fields[field] = padded_or_empty(text);
}

/* The field is what has been added to `scalars` since `start`. */
ALWAYS_INLINE void set_scalar(event *e, event_field field, buffer *scalars, size_t start)
{
    set_field(e, field, (str){scalars->bytes + start, scalars->len - start});
    scalars->bytes[scalars->len++] = '\0';
}

ALWAYS_INLINE void set_time(event *e, event_field field, buffer *scalars, int64_t ns)
{
    const size_t start = scalars->len;
    if (ns != UNKNOWN && json_add_micros(scalars, ns))
        set_scalar(e, field, scalars, start);
}

static void set_id(event *e, buffer *scalars, const track_event *from)
{
    const size_t start = scalars->len;
    const bool is_scoped = from->id_kind != ID_UNSCOPED;
    if (is_scoped)
        buffer_add_str(scalars,
                       from->id_kind == ID_LOCAL ? STR("{\"local\":\"") : STR("{\"global\":\""));
    add_hexadecimal(scalars, from->id);
    buffer_add_str(scalars, is_scoped ? STR("\"}") : STR(""));
    set_scalar(e, is_scoped ? FIELD_ID2 : FIELD_ID, scalars, start);
}

/* The keys are in Chrome's order, for which the parser has its fastest path. */
static str write_json(buffer *out, const event *e, const track_event *from)
{
    static const struct {
        const char *key;
        event_field field;
        bool is_string;
    } members[] = {
        {"\"args\":", FIELD_ARGS},         {"\"cat\":", FIELD_CAT, true},
        {"\"dur\":", FIELD_DUR},           {"\"id\":", FIELD_ID, true},
        {"\"id2\":", FIELD_ID2},           {"\"name\":", FIELD_NAME, true},
        {"\"ph\":", FIELD_PH, true},       {"\"pid\":", FIELD_PID},
        {"\"scope\":", FIELD_SCOPE, true}, {"\"tdur\":", FIELD_TDUR},
        {"\"tid\":", FIELD_TID},           {"\"ts\":", FIELD_TS},
        {"\"tts\":", FIELD_TTS},
    };
    buffer_set(out, STR("{"));
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (!event_has(e, members[i].field))
            continue;
        buffer_add_str(out, str_of(members[i].key));
        (members[i].is_string ? json_add_string : buffer_add_str)(out, e->fields[members[i].field]);
        buffer_add_char(out, ',');
        if (members[i].field == FIELD_ARGS && from->phase == 'f')
            buffer_add_str(out, STR("\"bp\":\"e\","));
        if (members[i].field == FIELD_PID && from->instant_scope)
            buffer_printf(out, "\"s\":\"%c\",", from->instant_scope);
    }
    close_json_container(out, '}');
    return buffer_str(out);
}

/* The fields that most events, or most sinks, do without. */
NEVER_INLINE static bool add_texts(perfetto_reader *r, event *e, const track_event *from)
{
    buffer *scalars = &r->scalars;
    scalars->len = 0;
    if (!buffer_room(scalars, SCALARS_MAX_BYTES))
        return false;
    if (from->id_kind != ID_NONE)
        set_id(e, scalars, from);
    if (from->id_scope.len)
        set_field(e, FIELD_SCOPE, from->id_scope);
    if (r->sink.calls->reads_json) {
        set_time(e, FIELD_TS, scalars, e->ts == UNKNOWN ? 0 : e->ts);
        set_time(e, FIELD_DUR, scalars, e->dur);
        set_time(e, FIELD_TTS, scalars, from->cpu_ts);
        set_time(e, FIELD_TDUR, scalars, from->cpu_dur);
        e->json = write_json(&r->json, e, from);
    }
    return !job_failed(r->job);
}

static uint64_t next_offset(perfetto_reader *r)
{
    const uint64_t offset = max_size(r->next_offset, r->offset);
    r->next_offset = offset + 1;
    return offset;
}

/* Compressed packets and the end of the file can bring any number of events at once. */
static void note_pushed(perfetto_reader *r, size_t text_bytes)
{
    r->pushed_bytes += EVENT_WEIGHT + text_bytes;
    if (r->pushed_bytes < r->job->resources->tuning.block_bytes || !r->sink.calls->end_of_block)
        return;
    r->pushed_bytes = 0;
    r->sink.calls->end_of_block(r->sink.target);
}

ALWAYS_INLINE bool is_half_of_span(const track_event *e)
{
    return e->is_half && (e->phase == 'b' || e->phase == 'e');
}

ALWAYS_INLINE bool is_end(const track_event *e)
{
    return e->phase == 'E' || (e->is_half && e->phase == 'e');
}

ALWAYS_INLINE void push_at(perfetto_reader *r, const track_event *from, uint64_t offset)
{
    static const char no_args[2 * PADDING] = "{}";
    event *e = &r->pushed;
    e->phase = from->phase;
    e->ts = from->ts;
    e->dur = time_shifted(from->ts, from->dur) == UNKNOWN ? UNKNOWN : from->dur;
    /* Perfetto's export rounds both down, and so gives the same lengths. */
    e->rounding = 0;
    if (from->in_micros) {
        e->rounding = (uint16_t)(1 + max64(0, e->ts % US));
        e->ts -= e->ts % US;
        e->dur -= e->dur == UNKNOWN ? 0 : e->dur % US;
    }
    e->offset = offset;
    e->is_binary_half = from->is_half;
    e->track = from->id;
    e->bytes = from->bytes;
    const dict_key thread = dict_get(&r->threads, from->thread);
    e->present = 1u << FIELD_NAME | 1u << FIELD_CAT | 1u << FIELD_PID | 1u << FIELD_TID |
                 1u << FIELD_ARGS | 1u << FIELD_PH;
    e->fields[FIELD_NAME] = padded_or_empty(from->name);
    e->fields[FIELD_CAT] = padded_or_empty(from->categories);
    e->fields[FIELD_PID] = thread.a;
    e->fields[FIELD_TID] = thread.b;
    e->fields[FIELD_ARGS] = from->args.len ? from->args : (str){no_args, 2};
    e->fields[FIELD_PH] = (str){r->phase, 1};
    r->phase[0] = from->phase;
    e->has_binary_times = true;
    e->cpu_ts = from->cpu_ts;
    e->cpu_dur = from->cpu_dur;
    const bool has_id = from->id_kind != ID_NONE && !is_half_of_span(from);
    if ((has_id || from->id_scope.len || r->sink.calls->reads_json) && !add_texts(r, e, from))
        return;
    e->is_derived = from->is_derived;
    r->tally->events += !from->is_derived && !is_end(from);
    r->has_timed_event |= from->phase != 'M';
    if (r->sink.calls->event)
        r->sink.calls->event(r->sink.target, e);
    note_pushed(r, from->name.len + from->args.len);
}

/* Makes a begin the whole slice or span that the first pass found, and leaves its end out. */
NEVER_INLINE static void push_half_again(perfetto_reader *r, track_event e, uint64_t offset)
{
    while (r->next_whole && whole_slice_unpack(r->next_whole).offset < offset)
        r->next_whole = spool_cursor_next(&r->whole_slices);
    const whole_slice whole =
        r->next_whole ? whole_slice_unpack(r->next_whole) : (whole_slice){NO_OFFSET};
    const bool is_span = is_half_of_span(&e);
    if (whole.offset != offset && e.phase != 'B')
        return;
    if (whole.offset == offset && e.phase != 'E') {
        e.phase = whole.is_instant ? 'I' : 'X';
        e.instant_scope = whole.is_instant ? 't' : '\0';
        e.is_half = e.in_micros = false;
        e.ts = whole.start;
        e.dur = whole.is_instant ? UNKNOWN : whole.dur;
        e.cpu_dur = whole.is_instant ? UNKNOWN : whole.cpu_dur;
        r->merged_args.len = 0;
        if (whole.args_of_end.len && e.args.len == 0)
            e.args = whole.args_of_end;
        else if (whole.args_of_end.len &&
                 json_add_merged(&r->merged_args, e.args, whole.args_of_end))
            e.args = buffer_str(&r->merged_args);
    }
    if (is_span)
        perfetto_defer_span(r, &e, whole.span_offset);
    else
        push_at(r, &e, offset);
}

void perfetto_push(perfetto_reader *r, const track_event *e)
{
    if (UNLIKELY(job_failed(r->job)))
        return;
    if (is_half_of_span(e))
        r->span_halves++;
    else
        r->after_others = max_size(r->after_others, r->offset) + 1;
    if (r->sink.whole_slices && e->is_half)
        push_half_again(r, *e, next_offset(r));
    else
        push_at(r, e, next_offset(r));
}

void perfetto_push_overhead(perfetto_reader *r, const char *name, uint64_t bytes)
{
    if (bytes == 0 || !r->sink.calls->overhead || !buffer_set(&r->scalars, str_of(name)))
        return;
    r->sink.calls->overhead(r->sink.target, buffer_str(&r->scalars), r->offset, bytes);
    note_pushed(r, 0);
}
