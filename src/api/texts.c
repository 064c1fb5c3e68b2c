#include "api/texts.h"

#include "json/string.h"

const char *hand_out(buffer *copy, str text, bool is_json, size_t *length)
{
    copy->len = 0;
    const bool ok =
        text.ptr && (is_json ? json_add_compact(copy, text) : buffer_add_str(copy, text));
    if (length)
        *length = copy->len;
    return ok ? copy->bytes : NULL;
}

const char *hand_out_arg(arg_finder *f, str args, const char *path, size_t *length)
{
    if (!args.len || !*path)
        return hand_out(&f->value, args.len ? args : (str){0}, true, length);
    json_lookup *l = &f->lookup;
    const json_node value = json_get(l, json_lookup_parse(l, args), path);
    return hand_out(&f->value, value == JSON_ABSENT ? (str){0} : json_str(l, value),
                    json_type_of(l, value) >= JSON_IS_ARRAY, length);
}
