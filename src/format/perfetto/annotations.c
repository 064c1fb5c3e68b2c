/* Writes debug annotations as the JSON of an event's args. Each value is followed by a comma, and
 * the last of a container's commas becomes its closing bracket. */
#include "format/perfetto/state.h"
#include "json/number.h"
#include "json/string.h"

enum {
    ANNOTATION_NAME_ID = 1,
    ANNOTATION_BOOL = 2,
    ANNOTATION_UNSIGNED = 3,
    ANNOTATION_INTEGER = 4,
    ANNOTATION_DOUBLE = 5,
    ANNOTATION_STRING = 6,
    ANNOTATION_POINTER = 7,
    ANNOTATION_NESTED_VALUE = 8,
    ANNOTATION_JSON = 9,
    ANNOTATION_NAME = 10,
    ANNOTATION_ENTRIES = 11,
    ANNOTATION_ITEMS = 12,
    ANNOTATION_STRING_ID = 17,
};

enum {
    NESTED_KIND = 1,
    NESTED_KEYS = 2,
    NESTED_VALUES = 3,
    NESTED_ITEMS = 4,
    NESTED_INTEGER = 5,
    NESTED_DOUBLE = 6,
    NESTED_BOOL = 7,
    NESTED_STRING = 8,
};
enum { KIND_DICTIONARY = 1, KIND_ARRAY = 2 };

/* Leaves room for the event, and for the array and the object that a cut puts around it. */
enum { MOST_LEVELS = JSON_MAX_DEPTH - 4 };

static void open_container_of(perfetto_reader *r, str message, unsigned field, bool is_dictionary,
                              bool is_nested_value)
{
    const open_container opened = {wire_over(message), wire_over(message), BYTES_FIELD(field),
                                   is_dictionary, is_nested_value};
    if (r->containers.count == MOST_LEVELS)
        job_fail_at(r->job, FAIL_LIMIT, r->offset,
                    "args are nested deeper than the limit of %d levels", MOST_LEVELS);
    else if (VEC_PUSH(r->pool, r->containers, opened))
        buffer_add_char(&r->args, is_dictionary ? '{' : '[');
}

/* Text that only claims to be JSON becomes a string. */
static void add_json_text(perfetto_reader *r, str text)
{
    buffer *out = &r->args;
    const size_t start = out->len;
    text = str_trim(text);
    if (!buffer_add_str(out, text))
        return;
    const char *end = out->bytes + out->len;
    if (text.len == 0 ||
        strict_value(out->bytes + start, end, MOST_LEVELS - r->containers.count) != end) {
        out->len = start;
        json_add_string(out, text);
    }
}

/* Takes a field of an annotation, or one of a nested value under that of the same meaning. */
static void add_scalar(perfetto_reader *r, uint64_t tag, const wire *value)
{
    buffer *out = &r->args;
    switch (tag) {
    case NUMBER_FIELD(ANNOTATION_BOOL):
        buffer_add_str(out, value->number ? STR("true") : STR("false"));
        break;
    case NUMBER_FIELD(ANNOTATION_UNSIGNED):
        json_add_unsigned(out, value->number);
        break;
    case NUMBER_FIELD(ANNOTATION_INTEGER):
        json_add_integer(out, (int64_t)value->number);
        break;
    case FIXED64_FIELD(ANNOTATION_DOUBLE):
        json_add_double(out, wire_double(value->number));
        break;
    case NUMBER_FIELD(ANNOTATION_POINTER):
        buffer_add_char(out, '"');
        add_hexadecimal(out, value->number);
        buffer_add_char(out, '"');
        break;
    case BYTES_FIELD(ANNOTATION_STRING):
        json_add_padded_string(out, wire_bytes(value));
        break;
    case NUMBER_FIELD(ANNOTATION_STRING_ID):
        buffer_add_str(out, perfetto_interned(r, INTERNED_ARG_STRINGS, value->number));
        break;
    case BYTES_FIELD(ANNOTATION_JSON):
        add_json_text(r, wire_bytes(value));
        break;
    default:
        buffer_add_str(out, STR("null"));
    }
    buffer_add_char(out, ',');
}

static bool add_nested_value(perfetto_reader *r, str message)
{
    wire w = wire_over(message);
    uint64_t tag = 0;
    while (tag == 0 && wire_next(&w)) {
        if (w.tag == NUMBER_FIELD(NESTED_KIND) &&
            (w.number == KIND_DICTIONARY || w.number == KIND_ARRAY)) {
            open_container_of(r, message, w.number == KIND_ARRAY ? NESTED_ITEMS : NESTED_VALUES,
                              w.number == KIND_DICTIONARY, true);
            return true;
        }
        tag = w.tag == NUMBER_FIELD(NESTED_INTEGER)   ? NUMBER_FIELD(ANNOTATION_INTEGER)
              : w.tag == FIXED64_FIELD(NESTED_DOUBLE) ? FIXED64_FIELD(ANNOTATION_DOUBLE)
              : w.tag == NUMBER_FIELD(NESTED_BOOL)    ? NUMBER_FIELD(ANNOTATION_BOOL)
              : w.tag == BYTES_FIELD(NESTED_STRING)   ? BYTES_FIELD(ANNOTATION_STRING)
                                                      : 0;
    }
    add_scalar(r, tag, &w);
    return tag || !wire_is_broken(&w);
}

static bool add_annotation(perfetto_reader *r, str message, bool with_name)
{
    wire w = wire_over(message), name = {0}, value = {0};
    while (!(name.tag && value.tag) && wire_next(&w)) {
        const uint64_t field = w.tag >> 3;
        if (w.tag == NUMBER_FIELD(ANNOTATION_NAME_ID) || w.tag == BYTES_FIELD(ANNOTATION_NAME))
            name = w;
        else if (field <= ANNOTATION_ITEMS || field == ANNOTATION_STRING_ID)
            value = w;
    }
    if (!(name.tag && value.tag) && wire_is_broken(&w))
        return false;
    if (with_name) {
        if (name.tag == NUMBER_FIELD(ANNOTATION_NAME_ID))
            buffer_add_str(&r->args, perfetto_interned(r, INTERNED_ARG_NAMES, name.number));
        else
            json_add_padded_string(&r->args, name.tag ? wire_bytes(&name) : STR(""));
        buffer_add_char(&r->args, ':');
    }
    if (value.tag == BYTES_FIELD(ANNOTATION_NESTED_VALUE))
        return add_nested_value(r, wire_bytes(&value));
    if (value.tag == BYTES_FIELD(ANNOTATION_ENTRIES) || value.tag == BYTES_FIELD(ANNOTATION_ITEMS))
        open_container_of(r, message, (unsigned)(value.tag >> 3),
                          value.tag >> 3 == ANNOTATION_ENTRIES, false);
    else
        add_scalar(r, value.tag, &value);
    return true;
}

void close_json_container(buffer *out, char bracket)
{
    out->len -= out->len && out->bytes[out->len - 1] == ',';
    buffer_add_char(out, bracket);
}

/* Writes the next value of the innermost container, or closes it. */
static bool continue_container(perfetto_reader *r)
{
    open_container *c = &VEC_LAST(r->containers);
    if (!wire_find(&c->values, c->value_tag)) {
        close_json_container(&r->args, c->is_dictionary ? '}' : ']');
        buffer_add_char(&r->args, ',');
        r->containers.count--;
        return !wire_is_broken(&c->values);
    }
    if (!c->is_nested_value)
        return add_annotation(r, wire_bytes(&c->values), c->is_dictionary);
    if (c->is_dictionary) {
        json_add_padded_string(&r->args, wire_find(&c->keys, BYTES_FIELD(NESTED_KEYS))
                                             ? wire_bytes(&c->keys)
                                             : STR(""));
        buffer_add_char(&r->args, ':');
    }
    return add_nested_value(r, wire_bytes(&c->values));
}

bool perfetto_add_annotation(perfetto_reader *r, str annotation)
{
    r->containers.count = 0;
    bool ok = add_annotation(r, annotation, true);
    while (ok && r->containers.count && !job_failed(r->job))
        ok = continue_container(r);
    return ok;
}
