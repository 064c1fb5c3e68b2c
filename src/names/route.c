#include "names/route.h"

#include "names/url.h"

/* Fewer, as in v2 or oauth2, are part of a word. */
enum { DIGITS_OF_AN_ID = 4 };

static bool is_id(str segment)
{
    size_t digits = 0;
    for (size_t i = 0; i < segment.len; i++)
        digits += segment.ptr[i] >= '0' && segment.ptr[i] <= '9';
    return digits >= DIGITS_OF_AN_ID || (digits && digits == segment.len);
}

bool route_add(buffer *out, str url)
{
    const str path = url_without_query(url);
    bool ok = true;
    for (str rest = path; ok && rest.len;) {
        const str segment = str_split(&rest, '/');
        ok = buffer_add_str(out, is_id(segment) ? STR("$") : segment) &&
             (str_end(segment) == str_end(path) || buffer_add_char(out, '/'));
    }
    return ok;
}
