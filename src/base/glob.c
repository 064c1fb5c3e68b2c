#include "base/glob.h"

#include <ctype.h>

typedef const unsigned char *cursor;

/* Reads "[:name:]" if it stands at *at. */
static bool take_class(cursor *at, unsigned char byte, bool *found)
{
    static const struct {
        const char *name;
        int (*holds)(int);
    } classes[] = {{"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:blank:]", isblank},
                   {"[:cntrl:]", iscntrl}, {"[:digit:]", isdigit}, {"[:graph:]", isgraph},
                   {"[:lower:]", islower}, {"[:print:]", isprint}, {"[:punct:]", ispunct},
                   {"[:space:]", isspace}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit}};
    for (size_t i = 0; **at == '[' && i < COUNT_OF(classes); i++) {
        const size_t len = strlen(classes[i].name);
        if (strncmp((const char *)*at, classes[i].name, len) == 0) {
            *found |= byte < 0x80 && classes[i].holds(byte);
            *at += len;
            return true;
        }
    }
    return false;
}

static unsigned char take_literal(cursor *at)
{
    *at += **at == '\\' && (*at)[1];
    return *(*at)++;
}

/* `at` is just after a "[". Returns what follows the set, or NULL if it is never closed. */
static cursor take_set(cursor at, unsigned char byte, bool *matches)
{
    const bool negated = *at == '!' || *at == '^';
    bool found = false;
    at += negated;
    for (cursor first = at; *at && (*at != ']' || at == first);) {
        if (take_class(&at, byte, &found))
            continue;
        const unsigned char low = take_literal(&at);
        const bool is_range = at[0] == '-' && at[1] && at[1] != ']';
        at += is_range;
        const unsigned char high = is_range ? take_literal(&at) : low;
        found |= low <= byte && byte <= high;
    }
    *matches = found != negated;
    return *at ? at + 1 : NULL;
}

/* Returns what follows the item at `at` if that matches the byte, else NULL. */
static cursor match_item(cursor at, unsigned char byte)
{
    if (*at == '?')
        return at + 1;
    bool matches;
    cursor after = *at == '[' ? take_set(at + 1, byte, &matches) : NULL;
    if (after)
        return matches ? after : NULL;
    at += *at == '\\';
    return *at && *at == byte ? at + 1 : NULL;
}

bool glob_matches(const char *glob, str text)
{
    /* After a mismatch only the last star needs to take more, so nothing recurses. */
    cursor at = (cursor)glob, after_star = NULL;
    for (size_t i = 0, star_end = 0; i < text.len;) {
        if (*at == '*') {
            after_star = ++at;
            star_end = i;
            if (!*at)
                return true;
        } else if ((at = match_item(at, (unsigned char)text.ptr[i++])) == NULL) {
            if (!after_star)
                return false;
            at = after_star;
            i = ++star_end;
        }
    }
    while (*at == '*')
        at++;
    return !*at;
}
