#include "filter/range_spec.h"

#include <inttypes.h>

#include "base/units.h"

/* The first or last place where `wanted` stands without a backslash before it. */
static const char *find_unescaped(str text, const char *wanted, bool last)
{
    const char *found = NULL;
    for (size_t i = 0; i < text.len && (last || !found); i++) {
        if (text.ptr[i] == '\\')
            i++;
        else if (str_starts(str_from(text, i), wanted))
            found = text.ptr + i;
    }
    return found;
}

static str unescape(pool *p, str text, const char *escapable)
{
    char *const copy = pool_copy(p, text), *to = copy;
    for (size_t i = 0; copy && i < text.len; i++) {
        if (text.ptr[i] == '\\' && i + 1 < text.len && text.ptr[i + 1] &&
            strchr(escapable, text.ptr[i + 1]))
            i++;
        *to++ = text.ptr[i];
    }
    if (!copy)
        return STR("");
    *to = '\0';
    return str_between(copy, to);
}

static bool take_index(str *text, int64_t *index)
{
    const char *at = find_unescaped(*text, "@", true);
    if (!at)
        return true;
    const str suffix = str_between(at + 1, str_end(*text));
    size_t digits = 0;
    while (digits < suffix.len && suffix.ptr[digits] >= '0' && suffix.ptr[digits] <= '9')
        digits++;
    if (str_is(suffix, "max"))
        *index = LONGEST_OCCURRENCE;
    else if (digits == 0 || digits < suffix.len)
        return true;
    else if (!parse_scaled(suffix, 0, index) || *index == 0)
        return false;
    *text = str_between(text->ptr, at);
    return true;
}

static bool parse_end(pool *p, const char *origin, str text, range_end *end)
{
    if (text.len == 0) {
        end->kind = END_OPEN;
    } else if (str_starts(text, "fn:")) {
        /* In an expression "\." is a literal dot already. */
        end->kind = END_FUNCTION;
        end->function = pattern_compile(p, unescape(p, str_from(text, 3), "@"), origin);
    } else if (parse_time(text, &end->time)) {
        end->kind = END_TIME;
    } else {
        end->kind = END_NAME;
        end->forced = str_starts(text, "name:");
        end->name = unescape(p, str_from(text, end->forced ? 5 : 0), ".@\\");
    }
    return !job_failed(pool_job(p));
}

/* Sets the end's `row` if it is a name with an @N. */
static bool parse_row(pool *p, const char *origin, const range_spec *whole, str text, int64_t index,
                      range_end *end)
{
    if (end->kind != END_NAME || (!index && (!take_index(&text, &index) || !index)) || !text.len)
        return true;
    range_spec *row = POOL_NEW(p, range_spec);
    if (!row || !parse_end(p, origin, text, &row->start))
        return false;
    row->text = whole->text;
    row->index = index;
    end->row = row->start.kind == END_NAME ? row : NULL;
    return true;
}

static bool names_list(const range_end *end)
{
    return end->kind == END_NAME && !end->forced &&
           (range_spec_reserves_name(end->name) || str_is(end->name, "wait") ||
            str_is(end->name, "navigation") || str_is(end->name, "lcp"));
}

static bool parse_rows(pool *p, const char *origin, range_spec *spec, str left, str right)
{
    spec->end_may_take_index = spec->index && names_list(&spec->end);
    return parse_row(p, origin, spec, left, 0, &spec->start) &&
           parse_row(p, origin, spec, right, spec->end_may_take_index ? spec->index : 0,
                     &spec->end);
}

static const char *fault_of(const range_spec *spec)
{
    if (!spec->has_two_ends && spec->start.kind == END_OPEN)
        return "it is empty";
    if (!spec->has_two_ends && spec->start.kind == END_TIME)
        return "one time is no range; write 2s.. or ..2s, or name:2s for a name";
    if (spec->end.kind == END_TIME && spec->start.kind <= END_TIME &&
        spec->end.time <= spec->start.time)
        return "it must end after it starts";
    return NULL;
}

range_spec *range_spec_parse_from(pool *p, str text, const char *origin)
{
    range_spec *spec = POOL_NEW(p, range_spec);
    if (!spec || !(spec->text = pool_copy(p, text)))
        return NULL;
    const char *fault = take_index(&text, &spec->index) ? NULL : "occurrences count from 1";
    const char *dots = find_unescaped(text, "..", false);
    spec->has_two_ends = dots != NULL;
    const str left = dots ? str_between(text.ptr, dots) : text,
              right = dots ? str_between(dots + 2, str_end(text)) : STR("");
    if (!parse_end(p, origin, left, &spec->start) ||
        (dots &&
         !(parse_end(p, origin, right, &spec->end) && parse_rows(p, origin, spec, left, right))))
        return NULL;
    if (!fault && !(fault = fault_of(spec)))
        return spec;
    job_fail(pool_job(p), FAIL_USAGE, "%s '%s': %s", origin, spec->text, fault);
    return NULL;
}

range_spec *range_spec_parse(pool *p, str text)
{
    return range_spec_parse_from(p, text, "-r");
}

bool range_spec_reserves_name(str name)
{
    return str_is(name, "task") || str_is(name, "input") || str_is(name, "region");
}

bool range_spec_write_name(buffer *out, str name, uint64_t index)
{
    int64_t time;
    const bool ambiguous = name.len == 0 || range_spec_reserves_name(name) ||
                           str_starts(name, "fn:") || str_starts(name, "name:") ||
                           parse_time(name, &time);
    bool ok = !ambiguous || buffer_add_str(out, STR("name:"));
    for (size_t i = 0; ok && i < name.len; i++) {
        const bool special = name.ptr[i] == '\\' || str_starts(str_from(name, i), "..") ||
                             (!index && name.ptr[i] == '@') ||
                             (!index && name.ptr[i] == '.' && i + 1 == name.len);
        ok = (!special || buffer_add_char(out, '\\')) && buffer_add_char(out, name.ptr[i]);
    }
    return ok && (!index || buffer_printf(out, "@%" PRIu64, index));
}

bool range_spec_write_times(buffer *out, int64_t start, int64_t end)
{
    return buffer_printf(out, "%sus..%sus", format_micros(start).text,
                         format_micros(max64(end, start + 1)).text);
}
