/* A protocol buffer's repeated fields may come in any order, so each sample is written as it is
 * met, and the functions and strings follow. */
#include "export/stack_list.h"

/* The field numbers of profile.proto. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_DURATION = 10,
};
enum { VALUE_TYPE_NAME = 1, VALUE_TYPE_UNIT = 2 };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES = 2 };
enum { MAPPING_ID = 1, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER = 2, LINE_COLUMN = 3 };
enum { FUNCTION_ID = 1, FUNCTION_NAME = 2, FUNCTION_FILE = 4, FUNCTION_START_LINE = 5 };

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2, ONLY_MAPPING = 1 };

typedef struct {
    output *out;
    dict strings;
    buffer message, inner;
} pprof_writer;

static void add_varint(buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_add_char(out, (char)(value | 0x80));
    buffer_add_char(out, (char)value);
}

static void add_number(buffer *out, unsigned field, uint64_t value)
{
    add_varint(out, field << 3 | WIRE_NUMBER);
    add_varint(out, value);
}

static void add_bytes(buffer *out, unsigned field, str bytes)
{
    add_varint(out, field << 3 | WIRE_BYTES);
    add_varint(out, bytes.len);
    buffer_add_str(out, bytes);
}

static void add_string(pprof_writer *w, unsigned field, str text)
{
    add_number(&w->message, field, dict_add_str(&w->strings, text));
}

static void end_inner(pprof_writer *w, unsigned field)
{
    add_bytes(&w->message, field, buffer_str(&w->inner));
    w->inner.len = 0;
}

static bool end_message(pprof_writer *w, unsigned field)
{
    add_bytes(&w->out->text, field, buffer_str(&w->message));
    w->message.len = 0;
    return output_flow(w->out);
}

static void put_sample_type(pprof_writer *w, str name, str unit)
{
    add_string(w, VALUE_TYPE_NAME, name);
    add_string(w, VALUE_TYPE_UNIT, unit);
    end_message(w, PROFILE_SAMPLE_TYPE);
}

static bool put_sample(pprof_writer *w, const stack_list *stacks)
{
    for (size_t i = stacks->levels.count; i-- > 0;)
        add_varint(&w->inner, stacks->levels.items[i].frame + 1);
    end_inner(w, SAMPLE_LOCATIONS);
    if (stacks->has_samples)
        add_varint(&w->inner, (uint64_t)VEC_LAST(stacks->levels).samples);
    add_varint(&w->inner, (uint64_t)max64(0, VEC_LAST(stacks->levels).time));
    end_inner(w, SAMPLE_VALUES);
    return end_message(w, PROFILE_SAMPLE);
}

/* pprof adds functions up by name, so one that has none is named after its place. */
static str name_of(pprof_writer *w, call_frame frame)
{
    if (!str_is(frame.name, ANONYMOUS_NAME) || frame.url.len == 0)
        return frame.name;
    const char *slash = str_find_last(frame.url, "/");
    const str file = slash ? str_between(slash + 1, str_end(frame.url)) : frame.url;
    buffer_printf(&w->inner, "(anonymous %.*s:%u:%u)", STR_ARG(str_first(file, 200)), frame.line,
                  frame.column);
    return buffer_str(&w->inner);
}

/* A function has one location, with the same id. Without a system name pprof does not demangle. */
static bool put_function(pprof_writer *w, uint64_t id, call_frame frame)
{
    add_number(&w->message, FUNCTION_ID, id);
    add_string(w, FUNCTION_NAME, name_of(w, frame));
    add_string(w, FUNCTION_FILE, frame.url);
    add_number(&w->message, FUNCTION_START_LINE, frame.line);
    end_message(w, PROFILE_FUNCTION);

    w->inner.len = 0;
    add_number(&w->inner, LINE_FUNCTION, id);
    add_number(&w->inner, LINE_NUMBER, frame.line);
    add_number(&w->inner, LINE_COLUMN, frame.column);
    add_number(&w->message, LOCATION_ID, id);
    add_number(&w->message, LOCATION_MAPPING, ONLY_MAPPING);
    end_inner(w, LOCATION_LINE);
    return end_message(w, PROFILE_LOCATION);
}

void render_pprof(output *out, stack_list *stacks, const result *r)
{
    pool *p = stacks->pool;
    pprof_writer w = {out, {.pool = p}, {.pool = p}, {.pool = p}};
    dict_add_str(&w.strings, STR(""));
    /* The last is the one that pprof shows by default. */
    if (stacks->has_samples)
        put_sample_type(&w, STR("samples"), STR("count"));
    if (stacks->is_in_bytes)
        put_sample_type(&w, STR("space"), STR("bytes"));
    else
        put_sample_type(&w, STR("wall"), STR("nanoseconds"));
    if (!r->range && !stacks->is_in_bytes)
        add_number(&out->text, PROFILE_DURATION, (uint64_t)result_input_sum(r, INPUT_DURATION));

    /* This keeps pprof from looking for a binary to take the names from. */
    add_number(&w.message, MAPPING_ID, ONLY_MAPPING);
    add_number(&w.message, MAPPING_HAS_FUNCTIONS, true);
    bool ok = end_message(&w, PROFILE_MAPPING);
    while (ok && stack_list_next(stacks))
        ok = put_sample(&w, stacks);
    for (uint32_t frame = 0; ok && frame < dict_count(&stacks->frames); frame++)
        ok = put_function(&w, frame + 1, frame_from_key(dict_get(&stacks->frames, frame)));
    for (uint32_t id = 0; ok && id < dict_count(&w.strings); id++) {
        add_bytes(&out->text, PROFILE_STRING, dict_str(&w.strings, id));
        ok = output_flow(out);
    }
}
