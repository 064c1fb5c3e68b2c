#include "combine/match_rows.h"

#include "base/dict.h"
#include "base/url.h"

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

static bool write_likeness(const matching_rules *rules, likeness by, const cell *row, buffer *key)
{
    const table *t = rules->like;
    const bool stable = by >= SAME_STABLE_PLACE;
    const int64_t place[] = {table_number(t, row, "line"), table_number(t, row, "column")};
    key->len = 0;
    if (by == SAME_KEY)
        return table_add_key(t, row, key);
    if (stable && rules->names_are_urls)
        add_stable_url(key, table_text(t, row, "name"));
    else
        buffer_add_str(key, table_text(t, row, "name"));
    buffer_add_char(key, '\0');
    if (stable)
        add_stable_url(key, table_text(t, row, "url"));
    else if (by == SAME_NAME_AND_URL)
        buffer_add_str(key, table_text(t, row, "url"));
    return buffer_add(key, place, by == SAME_STABLE_PLACE ? sizeof place : 0);
}

typedef struct {
    uint32_t count[2], index[2];
} candidates;

bool match_rows(job *j, const matching_rules *rules, likeness by, matchable *left,
                size_t left_count, matchable *right, size_t right_count)
{
    pool *p = pool_create(j, "distinct names");
    dict keys = {.pool = p};
    buffer key = {.pool = p};
    VEC(candidates) found = {0};
    matchable *const sides[] = {left, right};
    const size_t counts[] = {left_count, right_count};
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < counts[side] && !job_failed(j); i++) {
            if (sides[side][i].partner != NO_ID ||
                !write_likeness(rules, by, sides[side][i].row, &key))
                continue;
            const uint32_t id = dict_add_str(&keys, buffer_str(&key));
            if (id != NO_ID && VEC_COVER(p, found, id)) {
                found.items[id].count[side]++;
                found.items[id].index[side] = i;
            }
        }
    }
    for (size_t id = 0; id < found.count; id++) {
        const candidates *c = &found.items[id];
        if (c->count[0] == 1 && c->count[1] == 1) {
            left[c->index[0]].partner = c->index[1];
            right[c->index[1]].partner = c->index[0];
        }
    }
    pool_destroy(p);
    return !job_failed(j);
}
