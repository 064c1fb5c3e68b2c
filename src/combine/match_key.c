#include "combine/match_key.h"

#include "names/url.h"

enum { SHORTEST_HASH = 6, BASE64_HASH = 8 };

/* Hexadecimal, as from webpack, or eight characters of base 64 or 32, as from Vite and esbuild. */
static bool looks_like_hash(str word)
{
    size_t digits = 0, hex = 0, capitals = 0;
    for (size_t i = 0; i < word.len; i++) {
        const char c = word.ptr[i];
        digits += c >= '0' && c <= '9';
        hex += c >= 'a' && c <= 'f';
        capitals += c >= 'A' && c <= 'Z';
    }
    return (word.len >= SHORTEST_HASH && digits + hex == word.len) ||
           (word.len == BASE64_HASH && digits + capitals > 1);
}

static str without_dashed_hash(str part)
{
    for (size_t i = 1; i < part.len; i++)
        if (part.ptr[i] == '-' && looks_like_hash(str_from(part, i + 1)))
            return str_first(part, i);
    return part;
}

static void add_without_hashes(buffer *out, str name)
{
    for (bool first = true; name.len; first = false) {
        str part = str_split(&name, '.');
        if (!first && name.len && looks_like_hash(part))
            continue;
        if (name.len)
            part = without_dashed_hash(part);
        buffer_add_str(out, part);
        buffer_add_char(out, '.');
    }
}

static void add_stable_url(buffer *out, str url)
{
    const str origin = url_origin(url);
    const char *port = origin.len == url.len ? str_find_last(origin, ":") : NULL;
    if (port && !str_starts(str_between(port, str_end(url)), "://"))
        buffer_add_str(out, str_between(url.ptr, port));
    else
        add_without_hashes(out, url_short(url));
}

static bool add_place(buffer *out, call_frame row)
{
    const uint32_t place[] = {row.line, row.column};
    return buffer_add(out, place, sizeof place);
}

bool match_key_write(buffer *out, match_key by, call_frame row, bool name_is_url)
{
    const bool stable = by == SAME_STABLE_PLACE || by == SAME_NAME_AND_STABLE_URL;
    out->len = 0;
    if (stable && name_is_url)
        add_stable_url(out, row.name);
    else
        buffer_add_str(out, row.name);
    buffer_add_char(out, '\0');
    if (stable)
        add_stable_url(out, row.url);
    else if (by == SAME_NAME_AND_URL)
        buffer_add_str(out, row.url);
    return (by != SAME_STABLE_PLACE || add_place(out, row)) && !job_failed(pool_job(out->pool));
}

bool match_key_add_place(buffer *out, match_key by, call_frame row)
{
    return by == SAME_STABLE_PLACE || add_place(out, row);
}
