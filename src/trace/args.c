#include "trace/args.h"

#include "json/merge.h"

/* The marks in the word before a value. */
enum {
    IS_OBJECT = 1 << 30,
    HIDES_BEGINS = 1 << 29, /* of an end: it has replaced something that leads to this path */
    SIZE_BITS = HIDES_BEGINS - 1
};

/* One without a pointer is missing. */
typedef struct {
    str text;
    uint32_t marks;
} arg_value;

bool arg_paths_add(pool *p, string_list *paths, const char *path)
{
    for (size_t i = 0; i < paths->count; i++)
        if (strcmp(paths->items[i], path) == 0)
            return true;
    return VEC_PUSH(p, *paths, path);
}

size_t trace_arg_place(const trace *t, const char *path)
{
    size_t place = 0;
    while (place < t->arg_paths.count && strcmp(t->arg_paths.items[place], path) != 0)
        place++;
    return place;
}

static bool args_add(buffer *packed, arg_value value)
{
    const uint32_t head = (value.text.ptr ? (uint32_t)value.text.len + 1 : 0) | value.marks;
    return buffer_add(packed, &head, sizeof head) &&
           (!value.text.ptr ||
            (buffer_add_str(packed, value.text) && buffer_add_char(packed, '\0')));
}

/* Whether the path, or a start of it, leads to something that is not an object. */
static bool meets_other_value(const json_lookup *args, json_node root, const char *path,
                              buffer *scratch)
{
    for (size_t len = 1; len <= strlen(path); len++) {
        if ((path[len] && path[len] != '.') || !buffer_set(scratch, (str){path, len}))
            continue;
        const json_type type = json_type_of(args, json_get(args, root, scratch->bytes));
        if (type != JSON_IS_ABSENT && type != JSON_IS_OBJECT)
            return true;
    }
    return false;
}

bool args_pack(const trace *t, json_lookup *args, json_node root, bool is_end, buffer *scratch,
               buffer *packed)
{
    bool has_any = false;
    packed->len = 0;
    for (size_t i = 0; root != JSON_ABSENT && i < t->arg_paths.count; i++) {
        const char *path = t->arg_paths.items[i];
        const bool hides = is_end && meets_other_value(args, root, path, scratch);
        const str text = json_text_at(args, root, path, scratch);
        const bool is_object = str_starts(text, "{") &&
                               json_type_of(args, json_get(args, root, path)) == JSON_IS_OBJECT;
        has_any |= text.ptr || hides;
        if (!args_add(packed, (arg_value){text, hides ? HIDES_BEGINS : is_object ? IS_OBJECT : 0}))
            return false;
    }
    return has_any;
}

static bool are_missing(text_ref args)
{
    return args.id == NO_ID && args.text.len == 0;
}

static str packed_text(const trace *t, text_ref args)
{
    return args.id == NO_ID ? args.text : dict_str(&t->arg_values, args.id);
}

static arg_value take_value(str *rest)
{
    uint32_t head;
    if (rest->len == 0)
        return (arg_value){0};
    memcpy(&head, rest->ptr, sizeof head);
    const uint32_t size = head & SIZE_BITS;
    const str text = size ? (str){rest->ptr + sizeof head, size - 1} : (str){0};
    *rest = str_from(*rest, sizeof head + size);
    return (arg_value){text, head - size};
}

str trace_arg(const trace *t, text_ref args, size_t place)
{
    str rest = packed_text(t, args);
    for (size_t i = 0; i < place; i++)
        take_value(&rest);
    return take_value(&rest).text;
}

static bool add_merged_objects(buffer *packed, str begin, str end)
{
    const size_t at = packed->len;
    uint32_t head = 0;
    if (!buffer_add(packed, &head, sizeof head) || !json_add_merged(packed, begin, end) ||
        !buffer_add_char(packed, '\0'))
        return false;
    head = (uint32_t)(packed->len - at - sizeof head) | IS_OBJECT;
    memcpy(packed->bytes + at, &head, sizeof head);
    return true;
}

text_ref trace_merge_args(const trace *t, text_ref begin, text_ref end, buffer *scratch)
{
    if (are_missing(end))
        return begin;
    str earlier = packed_text(t, begin), later = packed_text(t, end);
    if (str_equal(earlier, later))
        return begin;
    bool ok = true, has_any = false;
    scratch->len = 0;
    for (size_t i = 0; ok && i < t->arg_paths.count; i++) {
        const arg_value a = take_value(&earlier), b = take_value(&later);
        const bool are_objects = a.marks & b.marks & IS_OBJECT;
        const bool keeps_begins = are_objects ? str_is(b.text, "{}") : !b.text.ptr && !b.marks;
        const arg_value kept = keeps_begins ? a : (arg_value){b.text, b.marks & IS_OBJECT};
        has_any |= kept.text.ptr != NULL;
        ok = are_objects && !keeps_begins && !str_is(a.text, "{}")
                 ? add_merged_objects(scratch, a.text, b.text)
                 : args_add(scratch, kept);
    }
    if (!ok || !has_any)
        return NO_TEXT;
    /* An interned value need not travel in the slice's record. */
    return str_equal(buffer_str(scratch), packed_text(t, begin))
               ? begin
               : (text_ref){NO_ID, buffer_str(scratch)};
}
