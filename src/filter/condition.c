#include "filter/condition.h"

#include "base/glob.h"
#include "json/number.h"

static const struct {
    const char *symbol;
    condition_test test;
} operators[] = {{"!=", IS_UNLIKE}, {"<=", IS_AT_MOST}, {">=", IS_AT_LEAST}, {"=", IS_LIKE},
                 {"~", IS_MATCHED}, {"<", IS_BELOW},    {">", IS_ABOVE}};

static bool refuse(pool *p, str text, const char *reason)
{
    return job_fail(pool_job(p), FAIL_USAGE, "--where '%.*s': %s", STR_ARG(text), reason);
}

static bool parse_key(pool *p, str text, str key, condition *c)
{
    c->key = str_is(key, "name")     ? TESTS_NAME
             : str_is(key, "cat")    ? TESTS_CATEGORY
             : str_is(key, "dur")    ? TESTS_DURATION
             : str_is(key, "source") ? TESTS_SOURCE
                                     : TESTS_ARG;
    if (c->key != TESTS_ARG)
        return true;
    if (!str_starts(key, "arg:") || key.len == strlen("arg:"))
        return refuse(p, text, "the key must be name, cat, dur, source or arg:PATH");
    return (c->path = pool_copy(p, str_from(key, strlen("arg:")))) != NULL;
}

static bool parse_value(pool *p, str text, str value, condition *c)
{
    if (c->key == TESTS_DURATION && c->test == IS_MATCHED)
        return refuse(p, text, "dur takes =, !=, <, <=, > or >=");
    if (c->key == TESTS_DURATION)
        return parse_time(value, &c->time) ||
               refuse(p, text, "dur needs a time with its unit, such as 50ms");
    if (c->test == IS_MATCHED)
        return (c->pattern = pattern_compile(p, value, "--where")) != NULL;
    if (c->test == IS_LIKE || c->test == IS_UNLIKE)
        return (c->glob = pool_copy(p, value)) != NULL;
    if (!parse_scaled(value, 0, &c->whole_number))
        c->whole_number = UNKNOWN;
    return json_double(value, &c->number) || refuse(p, text, "<, <=, > and >= need a number");
}

bool condition_parse(pool *p, str text, condition *out)
{
    for (size_t at = 0; at < text.len; at++) {
        for (size_t i = 0; i < COUNT_OF(operators); i++) {
            const char *symbol = operators[i].symbol;
            if (!str_starts(str_from(text, at), symbol))
                continue;
            const str key = str_trim(str_first(text, at)),
                      value = str_trim(str_from(text, at + strlen(symbol)));
            /* Taken as a glob, the rest of "name==x" would match nothing, in silence. */
            if (operators[i].test == IS_LIKE && text.len > at + 1 &&
                (text.ptr[at + 1] == '=' || text.ptr[at + 1] == '~'))
                return refuse(p, text, "write = for a glob, or ~ for an expression");
            const char *gap = str_starts(value, "=") || str_starts(value, "~") ? " " : "";
            *out = (condition){
                .text = pool_printf(p, "%.*s%s%s%.*s", STR_ARG(key), symbol, gap, STR_ARG(value)),
                .test = operators[i].test};
            return out->text && parse_key(p, text, key, out) && parse_value(p, text, value, out);
        }
    }
    return refuse(p, text, "write KEY OP VALUE, such as name=Layout, dur>5ms or arg:url~vendor");
}

/* `order` is below, at or above 0 as the event's value is to the condition's. */
static bool order_passes(condition_test test, int order)
{
    switch (test) {
    case IS_BELOW:
        return order < 0;
    case IS_AT_MOST:
        return order <= 0;
    case IS_ABOVE:
        return order > 0;
    case IS_AT_LEAST:
        return order >= 0;
    default:
        return (order == 0) == (test == IS_LIKE);
    }
}

static int order_of_number(const condition *c, double number, str text)
{
    int64_t whole;
    /* Large whole numbers, such as times in nanoseconds, can differ and yet be the same double. */
    if (number == c->number && c->whole_number != UNKNOWN && parse_scaled(text, 0, &whole))
        return (whole > c->whole_number) - (whole < c->whole_number);
    return (number > c->number) - (number < c->number);
}

/* For != this says whether the glob matches. */
static bool matches(const condition *c, str text, buffer *scratch)
{
    double number;
    if (!c->glob && !c->pattern)
        return json_double(text, &number) &&
               order_passes(c->test, order_of_number(c, number, text));
    return c->glob ? glob_matches(c->glob, text)
                   : buffer_set(scratch, text) && pattern_matches(c->pattern, buffer_str(scratch));
}

bool condition_holds_for_text(const condition *c, str text, buffer *scratch)
{
    bool found = false;
    if (c->key == TESTS_CATEGORY) {
        do
            found = matches(c, str_split(&text, ','), scratch);
        while (!found && text.len);
    } else if (text.ptr || c->key == TESTS_NAME) {
        found = matches(c, text, scratch);
    }
    return found != (c->test == IS_UNLIKE);
}

bool condition_holds_for_duration(const condition *c, int64_t dur)
{
    return dur == UNKNOWN ? c->test == IS_UNLIKE
                          : order_passes(c->test, (dur > c->time) - (dur < c->time));
}
