#include "command/sql/args_paths.h"

#include <sqlite3.h>

#include "json/strict.h"

#define SPACES " \t\r\n"

static bool is_in_word(char c)
{
    return is_digit(c) || (unsigned)((c | 0x20) - 'a') < 26 || c == '_';
}

static bool starts_word(const char *p, const char *word)
{
    return sqlite3_strnicmp(p, word, (int)strlen(word)) == 0;
}

static const char *after_spaces(const char *p)
{
    return p + strspn(p, SPACES);
}

static char last_before(const char *start, const char *p)
{
    while (p > start && strchr(SPACES, p[-1]))
        p--;
    return (char)(p > start ? p[-1] : ' ');
}

/* Whether no operator before the name takes it first, as in `'x' || args ->> 'a'`. */
static bool starts_operand(const char *start, const char *name)
{
    if (name > start && name[-1] == '.')
        for (name--; name > start && is_in_word(name[-1]);)
            name--;
    const char before = last_before(start, name);
    return is_in_word(before) || strchr("(,=", before);
}

/* Of `->> '$.a.b'` or `-> 'a'`; empty for anything else. */
static str path_after_name(const char *p)
{
    p = after_spaces(p);
    if (!str_starts(str_of(p), "->"))
        return STR("");
    p = after_spaces(p + strlen("->") + (p[2] == '>'));
    const bool is_full = str_starts(str_of(p), "'$.");
    if (*p != '\'')
        return STR("");
    const char *start = p + (is_full ? strlen("'$.") : 1);
    for (p = start; is_in_word(*p) || (is_full && *p == '.' && is_in_word(p[-1]));)
        p++;
    return p[0] == '\'' && p[1] != '\'' && is_in_word(p[-1]) ? str_between(start, p) : STR("");
}

/* Every "args" in the text counts, even in a string. A `*` other than count(*) may stand for it, as
 * may NATURAL, and a comment may hide an operator. */
args_paths args_paths_of(const char *statement)
{
    const args_paths anything = {0};
    args_paths found = {0};
    for (const char *p = statement; *p; p++) {
        if ((*p == '*' && last_before(statement, p) != '(') || (p[0] == '-' && p[1] == '-') ||
            starts_word(p, "natural"))
            return anything;
        if (!starts_word(p, "args"))
            continue;
        const str path = path_after_name(p + strlen("args"));
        if (path.len == 0 || !starts_operand(statement, p))
            return anything;
        size_t known = 0;
        while (known < found.count && !str_equal(found.items[known], path))
            known++;
        if (known == MOST_ARGS_PATHS)
            return anything;
        found.items[known] = path;
        found.count += known == found.count;
    }
    return found;
}

/* As SQLite, it follows the first member of a name. In doubt it says yes. */
static bool may_have(str args, str path)
{
    const char *p = args.ptr, *limit = str_end(args);
    if (*p != '{')
        return true;
    str key = str_split(&path, '.');
    while (p && (*p == '{' || *p == ',') && p[1] != '}') {
        const char *name = p + 2;
        const char *end = p[1] == '"' ? strict_plain_string(name, limit) : NULL;
        if (!end || !(p = strict_colon(end + 1, limit)))
            return true;
        if (!str_equal(str_between(name, end), key))
            p = strict_value(p, limit, JSON_MAX_DEPTH);
        else if (path.len == 0 || *p != '{')
            return path.len == 0;
        else
            key = str_split(&path, '.');
    }
    return !p || (*p != '}' && *p != '{');
}

bool args_may_be_read(const args_paths *paths, str args)
{
    for (size_t i = 0; i < paths->count; i++)
        if (may_have(args, paths->items[i]))
            return true;
    return paths->count == 0;
}
