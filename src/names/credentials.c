#include "names/credentials.h"

#include "names/url.h"

/* A short key or code is more likely a sort key or a country. */
enum { SHORTEST_OPAQUE_VALUE = 16 };

/* A part of the text, and what stands in its place. The part has no pointer if there is none. */
typedef struct {
    str part;
    const char *replacement;
} credential;

static bool ends_url(char c)
{
    return (unsigned char)c <= ' ' || c == '"' || c == '<' || c == '>' || c == '\\';
}

/* Up to the end of the URL, or the first of `stops`. */
static str url_part(const char *from, const char *end, const char *stops)
{
    const char *at = from;
    while (at < end && !ends_url(*at) && !strchr(stops, *at))
        at++;
    return str_between(from, at);
}

/* A URL inside another's parameter has its marks percent-encoded. The length of the one of `marks`
 * that `text` starts with in either form, or 0. */
static size_t mark_length(str text, const char *marks)
{
    str rest = text;
    const char mark = text.len ? url_take_byte(&rest) : '\0';
    return mark && strchr(marks, mark) ? text.len - rest.len : 0;
}

/* Case, - and _ do not count, nor the bracket that ends user[password]. */
static bool name_ends_in(str name, const char *word)
{
    name.len -= str_ends(name, "]") ? 1 : str_ends(name, "%5D") || str_ends(name, "%5d") ? 3 : 0;
    size_t left = strlen(word);
    for (size_t at = name.len; left && at--;) {
        const char c = name.ptr[at];
        if (c != '-' && c != '_' && (c >= 'A' && c <= 'Z' ? c | 0x20 : c) != word[--left])
            return false;
    }
    return left == 0;
}

/* As url_part(), but the stops may be encoded too. */
static str inner_url_part(const char *from, const char *end, const char *stops)
{
    const char *at = from;
    while (at < end && !ends_url(*at) && !mark_length(str_between(at, end), stops))
        at++;
    return str_between(from, at);
}

static bool is_secret(str name, str value)
{
    static const char *const always[] = {
        "token", "tkn",        "secret", "password",      "passwd", "pwd", "signature",
        "sig",   "credential", "auth",   "authorization", "apikey", "jwt"};
    static const char *const if_long[] = {"key", "code", "session", "sessionid", "sid", "ticket"};
    bool found = false;
    for (size_t i = 0; value.len && i < COUNT_OF(always); i++)
        found |= name_ends_in(name, always[i]);
    for (size_t i = 0; value.len >= SHORTEST_OPAQUE_VALUE && i < COUNT_OF(if_long); i++)
        found |= name_ends_in(name, if_long[i]);
    return found;
}

/* A token can be a user without a password, but webpack://@scope/ names a package. */
static credential user_after(str scheme, const char *end)
{
    const str host = url_part(str_end(scheme) + strlen("://"), end, "/?#");
    const char *at = str_find_last(host, "@");
    const str user = at ? str_between(host.ptr, at + 1) : STR("");
    const bool is_web = name_ends_in(scheme, "http") || name_ends_in(scheme, "https") ||
                        name_ends_in(scheme, "ws") || name_ends_in(scheme, "wss");
    return at && (is_web || str_find(user, ":")) ? (credential){user, ""} : (credential){0};
}

/* A parameter of the path, such as ;jsessionid=, ends where the query starts. */
static credential parameter_at(const char *from, const char *end, bool is_in_query)
{
    const str name = inner_url_part(from, end, "=?&#;");
    const size_t equals = mark_length(str_between(str_end(name), end), "=");
    if (!equals)
        return (credential){0};
    str (*const value_of)(const char *, const char *, const char *) =
        equals > 1 ? inner_url_part : url_part;
    /* A longer look at every value would take quadratic time. */
    const char *start = str_end(name) + equals, *stops = is_in_query ? "&#;" : "?&#;";
    const str opening = str_first(str_between(start, end), SHORTEST_OPAQUE_VALUE);
    return is_secret(name, value_of(start, str_end(opening), stops))
               ? (credential){value_of(start, end, stops), "redacted"}
               : (credential){0};
}

typedef struct {
    str text;
    const char *at;
    bool is_in_url, is_in_query; /* the word so far has a /, ? or #; one of the last two */
} scanner;

/* Such a byte starts nothing, and changes nothing in the scanner. */
static bool is_plain(char c)
{
    static const bool is_notable[256] = {
        ['"'] = true, ['<'] = true, ['>'] = true, ['\\'] = true, ['/'] = true, [':'] = true,
        ['?'] = true, ['#'] = true, ['&'] = true, [';'] = true,  ['%'] = true};
    return (unsigned char)c > ' ' && !is_notable[(unsigned char)c];
}

static credential next_credential(scanner *s)
{
    const char *end = str_end(s->text);
    credential found = {0};
    for (const char *at = s->at; !found.part.ptr && at < end; at++) {
        if (is_plain(*at))
            continue;
        s->is_in_query = (s->is_in_query || *at == '?' || *at == '#') && !ends_url(*at);
        s->is_in_url = (s->is_in_url || s->is_in_query || *at == '/') && !ends_url(*at);
        const size_t mark = s->is_in_url ? mark_length(str_between(at, end), "?&#;") : 0;
        if (*at == ':' && str_starts(str_between(at, end), "://"))
            found = user_after(str_between(s->text.ptr, at), end);
        else if (mark)
            found = parameter_at(at + mark, end, s->is_in_query);
    }
    s->at = found.part.ptr ? str_end(found.part) : end;
    return found;
}

static bool may_have_credentials(str text)
{
    return text.len && (memchr(text.ptr, '=', text.len) || memchr(text.ptr, '%', text.len) ||
                        memchr(text.ptr, '@', text.len));
}

bool add_without_credentials(buffer *out, str text)
{
    if (!may_have_credentials(text))
        return buffer_add_str(out, text);
    scanner s = {text, text.ptr};
    const char *copied = text.ptr;
    for (credential found; (found = next_credential(&s)).part.ptr; copied = s.at)
        if (!buffer_add_str(out, str_between(copied, found.part.ptr)) ||
            !buffer_add_str(out, str_of(found.replacement)))
            return false;
    return buffer_add_str(out, str_between(copied, str_end(text)));
}

str without_credentials(str text, buffer *room)
{
    if (!may_have_credentials(text) || !next_credential(&(scanner){text, text.ptr}).part.ptr)
        return text;
    room->len = 0;
    add_without_credentials(room, text);
    return buffer_str(room);
}
