#include "command/cut/embedded_scripts.h"

#include "json/strict.h"
#include "json/string.h"

enum { IN_ARRAY = 1, IN_SCRIPT = 2 };
enum { SAMPLES_AT_ONCE = 256 };

void embedded_scripts_init(embedded_scripts *s, pool *p)
{
    *s = (embedded_scripts){p, .named.pool = p, .scratch.pool = p};
}

static uint64_t hash_of_text(str url)
{
    return hash_key(0, (dict_key){.a = url});
}

/* `escaped` is what stands between the quotes. */
static uint64_t hash_of_url(embedded_scripts *s, str escaped)
{
    return hash_of_text(json_text(escaped, &s->scratch));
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

static void note_stack(embedded_scripts *s, const path_tree *paths, uint32_t node, bool *is_noted)
{
    for (; node != NO_ID && !is_noted[node]; node = paths->nodes.items[node].parent) {
        const call_frame f =
            frame_from_key(dict_get(&paths->frames, paths->nodes.items[node].frame));
        dict_add(&s->named, (dict_key){.tag = hash_of_text(f.url)});
        is_noted[node] = true;
    }
}

void embedded_scripts_note_samples(embedded_scripts *s, const profile_builder *x, range *within)
{
    bool *is_noted = POOL_ARRAY(x->pool, bool, x->paths.nodes.count);
    /* A sample lasts until the next, so each reading takes one more than it notes. */
    built_sample read[SAMPLES_AT_ONCE + 1];
    for (uint64_t first = 0; is_noted && first < x->count; first += SAMPLES_AT_ONCE) {
        const size_t count = profile_builder_read(x, first, read, COUNT_OF(read));
        for (size_t i = 0; i < min_size(count, SAMPLES_AT_ONCE); i++)
            if (range_overlaps(within, read[i].time, i + 1 < count ? read[i + 1].time : x->end))
                note_stack(s, &x->paths, read[i].node, is_noted);
    }
}

bool embedded_scripts_name(const embedded_scripts *s, str url)
{
    return dict_find(&s->named, (dict_key){.tag = hash_of_text(url)}) != NO_ID;
}

bool embedded_script_is_named(const embedded_scripts *s, const embedded_script *script)
{
    return dict_find(&s->named, (dict_key){.tag = script->url}) != NO_ID;
}
