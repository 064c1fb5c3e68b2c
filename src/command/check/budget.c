#include "command/check/budget.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#include "analysis/registry.h"
#include "base/nearest.h"
#include "base/utf8.h"
#include "input/source.h"
#include "options/custom_metric.h"
#include "render/cells.h"
#include "json/number.h"

#define LARGEST_BUDGET MIB

typedef struct {
    options *options;
    job *job;
    const char *path;
    budget *rules;
    const range_spec *section;
    size_t line_number;
    str line, rest;
    buffer text; /* of the rule so far */
} budget_parser;

/* "budget.txt:3:14", for a place in the current line. A flag has no lines. */
static const char *name_place(budget_parser *p, const char *place)
{
    if (p->line_number == 0)
        return p->path;
    size_t column_number = 1;
    for (str before = str_between(p->line.ptr, place); before.len; column_number++)
        utf8_take(&before);
    const char *name =
        pool_printf(p->options->pool, "%s:%zu:%zu", p->path, p->line_number, column_number);
    return name ? name : p->path;
}

PRINTF_LIKE(3) static bool fail_at(budget_parser *p, const char *place, const char *format, ...)
{
    char cause[MESSAGE_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return job_fail(p->job, FAIL_USAGE, "%s: %s", name_place(p, place), cause);
}

static void advance(budget_parser *p, size_t bytes)
{
    p->rest = str_trim(str_from(p->rest, bytes));
}

static bool is_end(str rest)
{
    rest = str_trim(rest);
    return rest.len == 0 || rest.ptr[0] == '#';
}

static str next_word(str text)
{
    size_t len = 0;
    while (len < text.len && ((unsigned)((text.ptr[len] | 0x20) - 'a') < 26 ||
                              text.ptr[len] == '_' || text.ptr[len] == '-'))
        len++;
    return str_first(text, len);
}

static bool same_word(str a, str b)
{
    return a.len == b.len && strncasecmp(a.ptr, b.ptr, a.len) == 0;
}

static bool take_keyword(budget_parser *p, str keyword)
{
    const bool found = same_word(str_first(p->rest, keyword.len), keyword);
    if (found)
        advance(p, keyword.len);
    return found;
}

static bool parse_section(budget_parser *p)
{
    const char *close = p->rest.ptr;
    while (close < str_end(p->rest) &&
           !(*close == ']' && is_end(str_between(close + 1, str_end(p->rest)))))
        close++;
    if (close == str_end(p->rest))
        return fail_at(p, close, "a section must end with ]");
    const str text = str_trim(str_between(p->rest.ptr + 1, close));
    p->section = NULL;
    for (const rule *r = p->rules->items; r && r < p->rules->items + p->rules->count; r++)
        if (r->range && str_is(text, r->range->text))
            p->section = r->range;
    const char *origin = pool_printf(p->options->pool, "%s:", name_place(p, text.ptr));
    if (text.len && !p->section && origin)
        p->section = range_spec_parse_from(p->options->pool, text, origin);
    return !job_failed(p->job);
}

/* The first ) that has the sign after it, or the end of the text. */
static const char *find_close(str text, const char *sign)
{
    const char *close = text.ptr;
    while (close < str_end(text) &&
           !(*close == ')' && str_starts(str_trim(str_between(close + 1, str_end(text))), sign)))
        close++;
    return close;
}

/* An expression may hold brackets, # and signs itself, so it ends at the first ) before a <=. A >=
 * ends it only if there is no such <= before the comment. */
static bool parse_custom_metric(budget_parser *p, str word, rule *r)
{
    metric_kind kind;
    if (!metric_kind_named(word, &kind))
        return fail_at(p, word.ptr, "expected " CUSTOM_METRIC_FORMS);
    const char *open = p->rest.ptr, *end = str_end(p->rest), *close = find_close(p->rest, "<="),
               *before_floor = find_close(p->rest, ">=");
    if (before_floor < close && (close == end || str_find(str_between(before_floor, close), "#")))
        close = before_floor;
    if (close == end && !(close = str_find_last(p->rest, ")")))
        return fail_at(p, open, "this ( has no )");
    const str expression = str_between(open + 1, close);
    /* Compiled here first, so that a mistake in it is reported at its place in the budget. */
    if (!pattern_compile(p->options->pool, expression, name_place(p, expression.ptr)))
        return false;
    const custom_metric *added = custom_metric_add(p->options, kind, expression);
    if (!added)
        return false;
    r->metric = custom_metric_column(added);
    r->metric_index = STAT_COLUMNS + (size_t)(added - p->options->analysis.metrics.items);
    r->pattern = added->pattern;
    r->kind = added->kind;
    advance(p, (size_t)(close + 1 - open));
    return true;
}

static bool parse_metric(budget_parser *p, rule *r)
{
    const str word = next_word(p->rest);
    advance(p, word.len);
    if (str_starts(p->rest, "("))
        return parse_custom_metric(p, word, r);
    nearest names = {.wanted = word};
    for (const column *c = stat_row.columns; c < stat_row.columns + stat_row.column_count; c++) {
        if (column_holds_text(c))
            continue;
        r->metric = *c;
        r->metric_index = (size_t)(c - stat_row.columns);
        if (same_word(word, column_title(c)))
            return true;
        nearest_offer(&names, column_title(c));
    }
    if (word.len == 0)
        return fail_at(p, word.ptr, "expected a rule such as 'wall <= 2s', or a [range]");
    return fail_at(p, word.ptr, "there is no metric '%.*s'%s", STR_ARG(word),
                   nearest_phrase(&names));
}

static bool ends_term(const rule *r, str text, size_t at)
{
    const bool is_minus = text.ptr[at] == '-' && at && (text.ptr[at - 1] | 0x20) != 'e';
    return text.ptr[at] == '+' || text.ptr[at] == '#' || (is_minus && r->is_floor && r->relative);
}

/* Up to the next allowance or comment. */
static str take_term(budget_parser *p, const rule *r)
{
    size_t len = 0;
    while (len < p->rest.len && !ends_term(r, p->rest, len))
        len++;
    const str term = str_trim(str_first(p->rest, len));
    advance(p, len);
    return term;
}

static bool add_number(str text, double *sum)
{
    int64_t millionths;
    if (!parse_scaled(str_trim(text), 6, &millionths) || millionths < 0)
        return false;
    *sum += (double)millionths / 1e6;
    return true;
}

/* A counter may be negative, and is often of bytes. A MB is a million of them, as in all output. */
static bool add_counter_amount(str text, double *sum)
{
    static const struct {
        const char *name;
        double size;
    } units[] = {{"kB", 1e3},     {"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12}, {"KiB", 0x1p10},
                 {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}, {"B", 1},     {"", 1}};
    size_t digits = 0;
    while (digits < text.len && text.ptr[digits] && strchr("-.0123456789eE", text.ptr[digits]))
        digits++;
    double number;
    if (!json_double(str_first(text, digits), &number) || fabs(number) > 1e280)
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (same_word(str_trim(str_from(text, digits)), str_of(units[i].name))) {
            *sum += units[i].size > 1 ? round(number * units[i].size) : number;
            return true;
        }
    }
    return false;
}

static const char *amount_expected(const rule *r)
{
    if (rule_is_of_counters(r))
        return "a number, a size such as 100MB";
    return r->metric.type == COLUMN_TIME ? "a time with its unit, such as 200ms"
                                         : "a number without a unit";
}

static bool parse_amount(budget_parser *p, rule *r)
{
    const char *place = p->rest.ptr;
    const str term = take_term(p, r);
    int64_t ns;
    buffer_add_str(&p->text, term);
    if (str_ends(term, "%") && !r->relative)
        return fail_at(p, place, "a percentage needs something to be one of, as in 'base +10%%'");
    if (str_ends(term, "%"))
        return add_number(str_first(term, term.len - 1), &r->percent) ||
               fail_at(p, place, "expected a percentage such as 10%%, not '%.*s'", STR_ARG(term));
    if (rule_is_of_counters(r) ? add_counter_amount(term, &r->amount)
                               : r->metric.type != COLUMN_TIME && add_number(term, &r->amount))
        return true;
    if (r->metric.type == COLUMN_TIME && parse_time(term, &ns) && ns >= 0) {
        r->amount += (double)ns;
        return true;
    }
    return fail_at(p, place, "expected %s%s%s%.*s%s", amount_expected(r),
                   r->relative ? ", or a percentage" : ", or 'base'", term.len ? ", not '" : "",
                   STR_ARG(term), term.len ? "'" : "");
}

static bool parse_limit(budget_parser *p, rule *r)
{
    r->relative = take_keyword(p, STR("base"));
    if (r->relative ? !buffer_add_str(&p->text, STR("base")) : !parse_amount(p, r))
        return false;
    const char *sign = r->is_floor ? "-" : "+";
    while (r->relative && take_keyword(p, str_of(sign)))
        if (!buffer_printf(&p->text, " %s", sign) || !parse_amount(p, r))
            return false;
    if (is_end(p->rest))
        return true;
    return r->relative
               ? fail_at(p, p->rest.ptr, "expected an allowance such as %s10%% or %s20ms", sign,
                         sign)
               : fail_at(p, p->rest.ptr, "only 'base' takes allowances, as in 'base %s10%%'", sign);
}

static bool parse_rule(budget_parser *p)
{
    rule r = {.line = p->line_number, .range = p->section};
    r.only_warns = same_word(next_word(p->rest), STR("warn")) && take_keyword(p, STR("warn"));
    if (!parse_metric(p, &r))
        return false;
    r.is_floor = take_keyword(p, STR(">="));
    if (!r.is_floor && !take_keyword(p, STR("<=")))
        return fail_at(p, p->rest.ptr, "expected <= or >=, and a limit");
    p->text.len = 0;
    return buffer_printf(&p->text, "%s%.*s %s ", r.only_warns ? "warn " : "",
                         STR_ARG(column_title(&r.metric)), r.is_floor ? ">=" : "<=") &&
           parse_limit(p, &r) && (r.text = pool_copy(p->options->pool, buffer_str(&p->text))) &&
           VEC_PUSH(p->options->pool, *p->rules, r);
}

/* Through a source, since Windows tools write UTF-16. */
static bool read_text(job *outer, const char *path, buffer *text)
{
    job own;
    job_init(&own, outer->resources, path);
    source *from = source_open(pool_create(&own, "buffers"), 0);
    source_block block = {0};
    while (from && text->len <= LARGEST_BUDGET && source_next(from, &block) &&
           source_load(from, &block))
        buffer_add_str(text, block.text);
    const str start = str_trim(buffer_str(text));
    if (text->len > LARGEST_BUDGET || str_starts(start, "{") || str_starts(start, "[{"))
        job_fail(&own, FAIL_USAGE,
                 "this is no budget; check takes the budget first, then the runs");
    if (from && source_has_ended(from) && source_damage(from))
        job_fail(&own, FAIL_DAMAGED, "the compressed data is damaged");
    if (from) {
        source_drop(from, &block);
        source_close(from);
    }
    if (job_failed(&own))
        job_fail(outer, own.failure, "the budget %s: %s", path, own.message);
    job_release(&own);
    return !job_failed(outer);
}

/* Every line end that an editor may show as one, or a comment would swallow the rules after it. */
static str take_line(str *rest)
{
    static const char *const ends[] = {"\r\n", "\n",       "\r",           "\v",
                                       "\f",   "\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"};
    const str text = *rest;
    for (; rest->len; *rest = str_from(*rest, 1)) {
        for (size_t i = 0; i < COUNT_OF(ends); i++) {
            if (str_starts(*rest, ends[i])) {
                const str line = str_between(text.ptr, rest->ptr);
                *rest = str_from(*rest, strlen(ends[i]));
                return line;
            }
        }
    }
    return text;
}

bool budget_read(budget *rules, options *o, const char *path)
{
    budget_parser p = {o, pool_job(o->pool), path, rules, .text.pool = o->pool};
    buffer text = {.pool = o->pool};
    bool ok = read_text(p.job, path, &text);
    str rest = buffer_str(&text);
    for (rest = without_byte_order_mark(rest); ok && rest.len;) {
        p.line = take_line(&rest);
        p.line_number++;
        p.rest = str_trim(p.line);
        ok = is_end(p.rest) || (str_starts(p.rest, "[") ? parse_section(&p) : parse_rule(&p));
    }
    return ok && (rules->count ||
                  job_fail(p.job, FAIL_USAGE, "%s has no rules, such as 'wall <= 2s'", path));
}

bool budget_parse_metric(options *o, const char *text, rule *r)
{
    budget_parser p = {o, pool_job(o->pool), "-m", .line = str_of(text), .rest = str_of(text)};
    if (next_word(p.rest).len && parse_metric(&p, r) && p.rest.len == 0)
        return true;
    return fail_at(&p, text, "'%s' is no metric, such as wall or self(^parse)", text);
}
