#include "combine/path_ends.h"

#define BETWEEN_KEYS " / "
#define BEFORE_PLACE " at "

/* Goes through a name as pairs of some text and the path after it. Either may be empty. */
typedef struct {
    str keys; /* those not begun */
    str key;  /* what is left of the current one */
    bool holds_places;
} name_reader;

static str take_until(str *rest, const char *end)
{
    const str taken = end ? str_between(rest->ptr, end) : *rest;
    *rest = str_from(*rest, taken.len);
    return taken;
}

static bool holds_places(str key)
{
    return str_find(key, "(lambda" BEFORE_PLACE) ||
           ((str_find(key, "(unnamed ") || str_find(key, "(anonymous ")) &&
            str_find(key, BEFORE_PLACE));
}

static bool next_path(name_reader *r, str *text, str *path)
{
    *text = *path = STR("");
    if (r->key.len == 0 && str_starts(r->keys, BETWEEN_KEYS)) {
        *text = take_until(&r->keys, r->keys.ptr + strlen(BETWEEN_KEYS));
        return true;
    }
    if (r->key.len == 0) {
        r->key = take_until(&r->keys, str_find(r->keys, BETWEEN_KEYS));
        r->holds_places = holds_places(r->key);
    }
    if (r->holds_places) {
        const char *place = str_find(r->key, BEFORE_PLACE);
        *text = take_until(&r->key, place ? place + strlen(BEFORE_PLACE) : NULL);
    }
    /* The colon before the line ends the path more surely than a bracket does. */
    const char *end = r->holds_places ? r->key.ptr : str_end(r->key);
    while (end < str_end(r->key) && !(*end == ')' && str_find(str_between(r->key.ptr, end), ":")))
        end++;
    *path = take_until(&r->key, end);
    return text->len || path->len;
}

/* Takes the last part that names anything. It is empty if there is none. */
static str take_last_part(str *path)
{
    while (path->len) {
        size_t start = path->len;
        while (start && path->ptr[start - 1] != '/' && path->ptr[start - 1] != '\\')
            start--;
        const str part = str_from(*path, start);
        path->len = start ? start - 1 : 0;
        if (part.len && !str_is(part, "."))
            return part;
    }
    return STR("");
}

size_t most_path_parts(str name)
{
    size_t most = 1;
    name_reader r = {name, STR("")};
    for (str text, path; next_path(&r, &text, &path);) {
        size_t count = 0;
        while (take_last_part(&path).len)
            count++;
        most = max_size(most, count);
    }
    return most;
}

/* The parts come out in reverse, which is as good for telling whether they are equal. */
bool path_ends_write(buffer *out, str name, size_t parts)
{
    bool ok = buffer_set(out, STR(""));
    name_reader r = {name, STR("")};
    for (str text, path; ok && next_path(&r, &text, &path);) {
        ok = buffer_add_str(out, text);
        str part;
        for (size_t i = 0; ok && i < parts && (part = take_last_part(&path)).len; i++)
            ok = buffer_add_str(out, part) && buffer_add_char(out, '\0');
    }
    return ok;
}
