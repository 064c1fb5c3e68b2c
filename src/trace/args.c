#include "trace/args.h"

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

/* A value without a pointer is missing. */
static bool args_add(buffer *packed, str value)
{
    const uint32_t size = value.ptr ? (uint32_t)value.len + 1 : 0;
    return buffer_add(packed, &size, sizeof size) &&
           (!value.ptr || (buffer_add_str(packed, value) && buffer_add_char(packed, '\0')));
}

bool args_pack(const trace *t, json_lookup *args, json_node root, buffer *scratch, buffer *packed)
{
    bool has_any = false;
    packed->len = 0;
    for (size_t i = 0; root != JSON_ABSENT && i < t->arg_paths.count; i++) {
        const str value = json_text_at(args, root, t->arg_paths.items[i], scratch);
        has_any |= value.ptr != NULL;
        if (!args_add(packed, value))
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

static str take_value(str *rest)
{
    uint32_t size;
    if (rest->len == 0)
        return (str){0};
    memcpy(&size, rest->ptr, sizeof size);
    const str value = size ? (str){rest->ptr + sizeof size, size - 1} : (str){0};
    *rest = str_from(*rest, sizeof size + size);
    return value;
}

str trace_arg(const trace *t, text_ref args, size_t place)
{
    str rest = packed_text(t, args);
    for (size_t i = 0; i < place; i++)
        take_value(&rest);
    return take_value(&rest);
}

/* Takes the first "key":value off the inside of an object in compact JSON. */
static str take_member(str *rest, str *key)
{
    size_t at = 0, depth = 0;
    *key = (str){rest->ptr, 0};
    for (bool in_string = false; at < rest->len; at++) {
        const char c = rest->ptr[at];
        if (in_string && c == '\\')
            at++;
        else if (c == '"')
            in_string = !in_string;
        else if (!in_string && c == ',' && depth == 0)
            break;
        else if (!in_string && c == ':' && key->len == 0)
            key->len = at;
        else if (!in_string)
            depth += (size_t)((c == '{' || c == '[') - (c == '}' || c == ']'));
    }
    const str member = str_first(*rest, at);
    *rest = str_from(*rest, min_size(at + 1, rest->len));
    return member;
}

static bool add_merged_objects(buffer *packed, str begin, str end)
{
    pool *p = pool_create(pool_job(packed->pool), "open slices");
    dict replaced = {.pool = p};
    buffer merged = {.pool = p};
    str key;
    bool ok = p && buffer_add_char(&merged, '{');
    for (str rest = {end.ptr + 1, end.len - 2}; ok && rest.len;) {
        take_member(&rest, &key);
        ok = dict_add_str(&replaced, key) != NO_ID;
    }
    for (str rest = {begin.ptr + 1, begin.len - 2}; ok && rest.len;) {
        const str member = take_member(&rest, &key);
        if (dict_find(&replaced, (dict_key){.a = key}) == NO_ID)
            ok = buffer_add_str(&merged, member) && buffer_add_char(&merged, ',');
    }
    ok = ok && buffer_add_str(&merged, str_from(end, 1)) && args_add(packed, buffer_str(&merged));
    pool_destroy(p);
    return ok;
}

text_ref trace_merge_args(const trace *t, text_ref begin, text_ref end, buffer *scratch)
{
    if (are_missing(begin) || are_missing(end))
        return are_missing(end) ? begin : end;
    str earlier = packed_text(t, begin), later = packed_text(t, end);
    if (str_equal(earlier, later))
        return begin;
    bool ok = true;
    scratch->len = 0;
    for (size_t i = 0; ok && i < t->arg_paths.count; i++) {
        const str a = take_value(&earlier), b = take_value(&later);
        if (*t->arg_paths.items[i] || !str_starts(a, "{") || !str_starts(b, "{"))
            ok = args_add(scratch, b.ptr ? b : a);
        else
            ok = str_is(b, "{}") ? args_add(scratch, a) : add_merged_objects(scratch, a, b);
    }
    return ok ? (text_ref){NO_ID, buffer_str(scratch)} : NO_TEXT;
}
