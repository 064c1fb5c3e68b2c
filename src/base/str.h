/* Borrowed runs of bytes. A str may hold NUL bytes and need not end in one. */
#ifndef BASE_STR_H
#define BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *ptr;
    size_t len;
} str;

#define STR(literal) ((str){"" literal, sizeof(literal) - 1})
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The two arguments of a "%.*s". */
#define STR_ARG(s) (int)(s).len, (s).ptr

static inline str str_of(const char *text)
{
    return (str){text, strlen(text)};
}

static inline str str_between(const char *begin, const char *end)
{
    return (str){begin, (size_t)(end - begin)};
}

static inline const char *str_end(str s)
{
    return s.ptr + s.len;
}

static inline str str_from(str s, size_t start)
{
    return (str){s.ptr + start, s.len - start};
}

static inline str str_first(str s, size_t most)
{
    return (str){s.ptr, s.len < most ? s.len : most};
}

static inline bool str_equal(str a, str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(str s, const char *text)
{
    return str_equal(s, str_of(text));
}

static inline bool str_starts(str s, const char *prefix)
{
    return str_is(str_first(s, strlen(prefix)), prefix);
}

static inline bool str_ends(str s, const char *suffix)
{
    const size_t len = strlen(suffix);
    return s.len >= len && str_is(str_from(s, s.len - len), suffix);
}

/* Byte order; a prefix comes first. */
int str_compare(str a, str b);

/* The order of GNU's strverscmp(): numbers go by their value, and those with leading zeros, which
 * count as fractions, come first. */
int str_compare_naturally(const char *a, const char *b);

/* The first or last place where `part` stands in `s`, or NULL. */
const char *str_find(str s, const char *part);
const char *str_find_last(str s, const char *part);

/* Returns the text before the first separator and leaves what follows it in *rest. */
str str_split(str *rest, char separator);

str str_trim(str s);

#endif
