#include "names/url.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

str url_without_query(str url)
{
    str before_fragment = str_split(&url, '#');
    return str_split(&before_fragment, '?');
}

str url_file_name(str url)
{
    const str path = url_without_query(url);
    size_t start = path.len;
    while (start > 0 && !is_slash(path.ptr[start - 1]))
        start--;
    return str_from(path, start);
}

/* With its colon; 0 if there is none. One letter is a Windows drive. */
static size_t scheme_length(str url)
{
    size_t len = 0;
    while (len < url.len && ((unsigned)((url.ptr[len] | 0x20) - 'a') < 26 || url.ptr[len] == '-' ||
                             url.ptr[len] == '+'))
        len++;
    return len > 1 && len < url.len && url.ptr[len] == ':' ? len + 1 : 0;
}

str url_origin(str url)
{
    const size_t scheme = scheme_length(url);
    if (scheme == 0 || !str_starts(str_from(url, scheme), "//"))
        return str_first(url, 0);
    str rest = url_without_query(str_from(url, scheme + 2));
    return str_first(url, scheme + 2 + str_split(&rest, '/').len);
}

str url_inside_packages(str url)
{
    const str path = url_without_query(url);
    const char *folder = str_find_last(path, "node_modules");
    if (!folder)
        return str_first(url, 0);
    str rest = str_between(folder + strlen("node_modules"), str_end(path));
    if (str_starts(rest, ".asar"))
        rest = str_from(rest, strlen(".asar"));
    return rest.len && is_slash(rest.ptr[0]) ? str_from(rest, 1) : str_first(url, 0);
}

str url_package(str url)
{
    const str inside = url_inside_packages(url);
    /* Vite's dev server bundles each package into one file. */
    if (str_starts(inside, ".vite/deps/") && str_ends(inside, ".js"))
        return str_between(inside.ptr + strlen(".vite/deps/"), str_end(inside) - strlen(".js"));
    if (inside.len) {
        size_t len = 0;
        for (int slashes = inside.ptr[0] == '@' ? 2 : 1; len < inside.len; len++)
            if (is_slash(inside.ptr[len]) && --slashes == 0)
                break;
        return str_first(inside, len);
    }
    if (str_starts(url, "node:"))
        return STR("node:");
    return url_origin(url).len ? url_origin(url) : STR("(local)");
}

bool package_is_runtime(str package)
{
    return str_is(package, "node:");
}

bool url_is_of_module_loader(str url)
{
    return str_starts(url, "node:internal/modules/") || str_starts(url, "node:internal/main/") ||
           str_is(url, "node:internal/bootstrap/realm") || str_is(url, "node:diagnostics_channel");
}

str url_short(str url)
{
    if (url_inside_packages(url).len)
        return url_inside_packages(url);
    if (str_starts(url, "data:"))
        return str_first(url, 24);
    return str_starts(url, "node:") || url_file_name(url).len == 0 ? url_without_query(url)
                                                                   : url_file_name(url);
}

char url_take_byte(str *text)
{
    const char *at = text->ptr;
    const bool is_encoded = at[0] == '%' && text->len >= 3 && isxdigit((unsigned char)at[1]) &&
                            isxdigit((unsigned char)at[2]);
    *text = str_from(*text, is_encoded ? 3 : 1);
    if (is_encoded)
        return (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
    return at[0];
}

bool url_decode(buffer *out, str text)
{
    bool ok = true;
    while (ok && text.len)
        ok = buffer_add_char(out, url_take_byte(&text));
    return ok;
}

bool url_resolve(buffer *out, str base, str reference)
{
    if (scheme_length(reference) || (reference.len > 1 && reference.ptr[1] == ':'))
        return buffer_add_str(out, reference);
    if (str_starts(reference, "//"))
        return buffer_add(out, base.ptr, scheme_length(base)) && buffer_add_str(out, reference);
    const str origin = url_origin(base);
    const bool rooted = str_starts(reference, "/");
    const size_t floor = out->len + origin.len + (origin.len || str_starts(base, "/"));
    if (!buffer_add_str(out, rooted ? origin : str_between(base.ptr, url_file_name(base).ptr)))
        return false;
    while (reference.len) {
        const str part = str_split(&reference, '/');
        if (str_is(part, "..") && out->len > floor) {
            for (out->len--; out->len > floor && out->bytes[out->len - 1] != '/';)
                out->len--;
        } else if (!str_is(part, ".") && !(str_is(part, "..") && origin.len)) {
            if (!buffer_add_str(out, part) || (reference.len && !buffer_add_char(out, '/')))
                return false;
        }
    }
    return buffer_add(out, "", 0);
}
