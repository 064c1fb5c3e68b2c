#include "base/str.h"

#include "base/bits.h"
#include "base/system.h"

int str_compare(str a, str b)
{
    const size_t shared = a.len < b.len ? a.len : b.len;
    const int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static size_t digits_at(const char *text)
{
    return strspn(text, "0123456789");
}

int str_compare_naturally(const char *a, const char *b)
{
    size_t at = 0, number = 0;
    for (; a[at] && a[at] == b[at]; at++)
        number = is_digit(a[at]) ? number : at + 1;
    const size_t left = digits_at(a + number), right = digits_at(b + number);
    const bool have_numbers = left && right && left != right;
    if (have_numbers && a[number] != '0' && b[number] != '0')
        return ORDER_OF(left, right);
    const size_t shared = at - number;
    if (have_numbers && shared == min_size(left, right) && strspn(a + number, "0") >= shared)
        return ORDER_OF(right, left);
    return ORDER_OF((unsigned char)a[at], (unsigned char)b[at]);
}

const char *str_find(str s, const char *part)
{
    return system_find_bytes(s, str_of(part));
}

const char *str_find_last(str s, const char *part)
{
    const char *last = NULL;
    for (const char *found; (found = str_find(s, part)); s = str_between(found + 1, str_end(s)))
        last = found;
    return last;
}

str str_split(str *rest, char separator)
{
    const char *found = rest->len ? memchr(rest->ptr, separator, rest->len) : NULL;
    const str head = found ? str_between(rest->ptr, found) : *rest;
    if (rest->len)
        *rest = str_from(*rest, head.len + (found != NULL));
    return head;
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

str str_trim(str s)
{
    while (s.len && is_space(s.ptr[0]))
        s = str_from(s, 1);
    while (s.len && is_space(s.ptr[s.len - 1]))
        s.len--;
    return s;
}
