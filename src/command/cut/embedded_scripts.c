#include "command/cut/embedded_scripts.h"

#include "json/strict.h"
#include "json/string.h"

enum { IN_ARRAY = 1, IN_SCRIPT = 2 };

void embedded_scripts_init(embedded_scripts *s, pool *p)
{
    *s = (embedded_scripts){p, .named.pool = p, .scratch.pool = p};
}

/* `escaped` is what stands between the quotes. */
static uint64_t hash_of_url(embedded_scripts *s, str escaped)
{
    return hash_key(0, (dict_key){.a = json_text(escaped, &s->scratch)});
}

void embedded_scripts_note_piece(embedded_scripts *s, str piece, uint64_t offset, size_t before,
                                 size_t after)
{
    const bool follows_comma = piece.ptr[0] == ',';
    const str token = str_from(piece, follows_comma);
    if (before == IN_ARRAY && after == IN_SCRIPT)
        (void)VEC_PUSH(s->pool, s->all,
                       (embedded_script){offset + follows_comma, .follows_comma = follows_comma});
    else if (s->all.count && before == IN_SCRIPT && after == IN_ARRAY)
        VEC_LAST(s->all).end = offset + piece.len;
    else if (s->all.count && s->url_is_next && token.len >= 2 && str_ends(token, "\""))
        VEC_LAST(s->all).url = hash_of_url(s, str_between(token.ptr + 1, str_end(token) - 1));
    s->url_is_next = after == IN_SCRIPT && str_is(token, "\"url\":");
}

static bool key_names_url(str key)
{
    return str_ends(key, "url") || str_ends(key, "Url") || str_ends(key, "URL") ||
           str_is(key, "fileName") || str_is(key, "scriptName");
}

void embedded_scripts_note_event(embedded_scripts *s, str json)
{
    const char *end = str_end(json);
    str key = STR("");
    bool has_escapes;
    for (const char *at = json.ptr; at && (at = memchr(at, '"', (size_t)(end - at)));) {
        const char *start = at + 1;
        if (!(at = strict_string(start, end, &has_escapes)))
            return;
        const str text = str_between(start, at - 1);
        const bool is_key = *strict_space(at, end) == ':';
        if (!is_key && key_names_url(key))
            dict_add(&s->named, (dict_key){.tag = hash_of_url(s, text)});
        key = is_key ? text : key;
    }
}

bool embedded_script_is_named(const embedded_scripts *s, const embedded_script *script)
{
    return dict_find(&s->named, (dict_key){.tag = script->url}) != NO_ID;
}
