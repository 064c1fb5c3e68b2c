#include "names/mangled_names.h"

static bool is_between(str text, char first, char last)
{
    return text.len && text.ptr[0] >= first && text.ptr[0] <= last;
}

static bool is_one_of(str text, const char *letters)
{
    return text.len && text.ptr[0] && strchr(letters, text.ptr[0]);
}

static bool take(str *rest, const char *prefix)
{
    const bool found = str_starts(*rest, prefix);
    if (found)
        *rest = str_from(*rest, strlen(prefix));
    return found;
}

/* A length and that many characters. Empty if there is none. */
static str take_identifier(str *rest)
{
    size_t len = 0;
    for (; is_between(*rest, '0', '9') && len <= rest->len; *rest = str_from(*rest, 1))
        len = len * 10 + (size_t)(rest->ptr[0] - '0');
    const str name = str_first(*rest, len <= rest->len ? len : 0);
    *rest = str_from(*rest, name.len);
    return name;
}

/* Passes over the arguments of a template, from after their I. Expressions and local types have a
 * grammar of their own, and end the attempt. */
static bool skip_arguments(str *rest)
{
    for (size_t depth = 1; depth > 0;) {
        if (rest->len == 0 || is_one_of(*rest, "XZU"))
            return false;
        if (is_between(*rest, '1', '9')) {
            if (take_identifier(rest).len == 0)
                return false;
            continue;
        }
        const char first = rest->ptr[0];
        *rest = str_from(*rest, 1);
        if (first == 'E') {
            depth--;
        } else if (first == 'I' || first == 'J' || first == 'N' || first == 'F') {
            depth++;
        } else if (first == 'L' && is_between(*rest, 'a', 'z')) {
            str_split(rest, 'E'); /* a number */
        } else if (first == 'L' || (first == 'D' && is_one_of(*rest, "tTvO"))) {
            return false;
        } else if (first == 'D' || (first == 'S' && is_between(*rest, 'a', 'z'))) {
            *rest = str_from(*rest, rest->len > 0);
        } else if (first == 'S' || first == 'T' || first == 'A') {
            str_split(rest, '_');
        }
    }
    return true;
}

/* Appends a component that has a code of two letters. */
static bool take_coded(buffer *out, str *rest)
{
    static const struct {
        const char *code, *name;
    } coded[] = {
        {"St", "std"},        {"Sa", "std::allocator"}, {"Sb", "std::basic_string"},
        {"aS", "operator="},  {"cl", "operator()"},     {"ix", "operator[]"},
        {"eq", "operator=="}, {"ne", "operator!="},     {"lt", "operator<"},
        {"ls", "operator<<"}, {"rs", "operator>>"},     {"pl", "operator+"},
        {"mi", "operator-"},  {"ml", "operator*"},      {"pL", "operator+="},
        {"pp", "operator++"}, {"de", "operator*"},      {"pt", "operator->"},
    };
    for (size_t i = 0; i < COUNT_OF(coded); i++)
        if (take(rest, coded[i].code))
            return buffer_add_str(out, str_of(coded[i].name));
    return false;
}

/* `last` is the identifier before, which a constructor or a destructor repeats. */
static bool take_component(buffer *out, str *rest, str *last)
{
    take(rest, "L"); /* static */
    if (out->len)
        buffer_add_str(out, STR("::"));
    if (is_between(*rest, '1', '9')) {
        *last = take_identifier(rest);
        if (last->len == 0)
            return false;
        buffer_add_str(out, str_starts(*last, "_GLOBAL__N") ? STR("(anonymous namespace)") : *last);
    } else if (last->len && is_one_of(*rest, "CD") && is_between(str_from(*rest, 1), '0', '5')) {
        buffer_printf(out, "%s%.*s", rest->ptr[0] == 'D' ? "~" : "", STR_ARG(*last));
        *rest = str_from(*rest, 2);
    } else if (!take_coded(out, rest)) {
        return false;
    }
    while (take(rest, "B")) /* an ABI tag */
        take_identifier(rest);
    return !take(rest, "I") || (skip_arguments(rest) && buffer_add_str(out, STR("<$>")));
}

/* "?name@inner@outer@@...". Templates, operators and references to earlier names are not read. */
static bool add_microsoft_name(buffer *out, str rest)
{
    const char *end = str_find(rest, "@@");
    for (str names = end ? str_between(rest.ptr, end) : STR(""); names.len;) {
        const char *gap = str_find_last(names, "@");
        const str name = gap ? str_between(gap + 1, str_end(names)) : names;
        if (is_between(name, '0', '9') || str_find(name, "?"))
            return false;
        buffer_printf(out, "%s%.*s", out->len ? "::" : "", STR_ARG(name));
        names = gap ? str_between(names.ptr, gap) : STR("");
    }
    return true;
}

str readable_symbol(buffer *scratch, str symbol)
{
    str rest = symbol, last = {0};
    scratch->len = 0;
    if (take(&rest, "?"))
        return add_microsoft_name(scratch, rest) && scratch->len ? buffer_str(scratch) : symbol;
    bool ok = take(&rest, "_Z") || take(&rest, "__Z");
    if (ok && take(&rest, "N")) {
        while (is_one_of(rest, "rVKRO"))
            rest = str_from(rest, 1);
        while (ok && !take(&rest, "E"))
            ok = take_component(scratch, &rest, &last);
    } else if (ok) {
        ok = (!str_starts(rest, "St") || take_coded(scratch, &rest)) &&
             take_component(scratch, &rest, &last);
    }
    return ok && scratch->len ? buffer_str(scratch) : symbol;
}
