/* Puts an event into the common model, and gives it to the sink. */
#include "format/perfetto/giver.h"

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
NEVER_INLINE static bool add_texts(giver *g, event *e, const track_event *from, bool with_json)
{
    buffer *scalars = &g->scalars;
    scalars->len = 0;
    if (!buffer_room(scalars, SCALARS_MAX_BYTES))
        return false;
    if (from->id_kind != ID_NONE)
        set_id(e, scalars, from);
    if (from->id_scope.len)
        set_field(e, FIELD_SCOPE, from->id_scope);
    if (with_json) {
        set_time(e, FIELD_TS, scalars, e->ts == UNKNOWN ? 0 : e->ts);
        set_time(e, FIELD_DUR, scalars, e->dur);
        set_time(e, FIELD_TTS, scalars, from->cpu_ts);
        set_time(e, FIELD_TDUR, scalars, from->cpu_dur);
        e->json = write_json(&g->json, e, from);
    }
    return !job_failed(g->job);
}

static str write_given_json(const event *e)
{
    giver *g = (giver *)((char *)e - offsetof(giver, event));
    return add_texts(g, &g->event, g->given, true) ? e->json : (str){empty_padded, 0};
}

/* Compressed packets and the end of the file can bring any number of events at once. */
static void note_given(giver *g, size_t text_bytes)
{
    g->given_bytes += EVENT_WEIGHT + text_bytes;
    if (g->given_bytes < g->job->resources->tuning.block_bytes || !g->sink.calls->end_of_block)
        return;
    g->given_bytes = 0;
    g->sink.calls->end_of_block(g->sink.target);
}

void perfetto_give_event(giver *g, const track_event *from, str pid, str tid, uint64_t offset)
{
    static const char no_args[2 * PADDING] = "{}";
    event *e = &g->event;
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
    e->present = 1u << FIELD_NAME | 1u << FIELD_CAT | 1u << FIELD_PID | 1u << FIELD_TID |
                 1u << FIELD_ARGS | 1u << FIELD_PH;
    e->fields[FIELD_NAME] = padded_or_empty(from->name);
    e->fields[FIELD_CAT] = padded_or_empty(from->categories);
    e->fields[FIELD_PID] = pid;
    e->fields[FIELD_TID] = tid;
    e->fields[FIELD_ARGS] = from->args.len ? from->args : (str){no_args, 2};
    e->fields[FIELD_PH] = (str){g->phase, 1};
    g->phase[0] = from->phase;
    e->has_binary_times = true;
    e->cpu_ts = from->cpu_ts;
    e->cpu_dur = from->cpu_dur;
    const bool has_id = from->id_kind != ID_NONE && !is_half_of_span(from);
    const bool reads_json = g->sink.calls->reads_json;
    if ((has_id || from->id_scope.len || reads_json) && !add_texts(g, e, from, reads_json))
        return;
    g->given = from;
    e->write_json = write_given_json;
    e->is_derived = from->is_derived;
    if (g->sink.calls->event)
        g->sink.calls->event(g->sink.target, e);
    note_given(g, from->name.len + from->args.len);
}

void perfetto_give_overhead(giver *g, const char *name, uint64_t offset, uint64_t bytes)
{
    if (!buffer_set(&g->scalars, str_of(name)))
        return;
    g->sink.calls->overhead(g->sink.target, buffer_str(&g->scalars), offset, bytes);
    note_given(g, 0);
}
