#include "command/check/budget.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#include "analysis/registry.h"
#include "base/nearest.h"
#include "base/utf8.h"
#include "input/source.h"
#include "options/custom_metric.h"
#include "render/cells.h"
#include "table/weights.h"
#include "json/number.h"

#define LARGEST_BUDGET MIB

typedef struct {
    options *options;
    job *job;
    const char *path;
    budget *rules;
    const range_spec *range;         /* of the current section */
    const selector_section *section; /* or NULL */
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

/* Equal ranges share one spec, and so one replay. */
static const range_spec *known_range(const budget_parser *p, str text)
{
    for (const rule *r = p->rules->items; r && r < p->rules->items + p->rules->count; r++)
        if (r->range && str_is(text, r->range->text))
            return r->range;
    return NULL;
}

static bool parse_range_section(budget_parser *p)
{
    const char *close = p->rest.ptr;
    while (close < str_end(p->rest) &&
           !(*close == ']' && is_end(str_between(close + 1, str_end(p->rest)))))
        close++;
    if (close == str_end(p->rest))
        return fail_at(p, close, "a section must end with ]");
    const str text = str_trim(str_between(p->rest.ptr + 1, close));
    const char *origin = pool_printf(p->options->pool, "%s:", name_place(p, text.ptr));
    if (text.len && !(p->range = known_range(p, text)) && origin)
        p->range = range_spec_parse_from(p->options->pool, text, origin);
    return !job_failed(p->job);
}

static bool parse_selector_section(budget_parser *p, str rest)
{
    const char *close = section_find_end(rest);
    if (!close)
        return fail_at(p, str_end(rest),
                       "a section must end with ], outside quotes; quote a value that has [ or #");
    const str text = str_trim(str_between(rest.ptr, close));
    const selector_section *own = section_parse(p->options, text, name_place(p, text.ptr));
    if (!own)
        return false;
    if (own->own.ranges.count &&
        !(p->range = known_range(p, str_of(own->own.ranges.items[0]->text))))
        p->range = own->own.ranges.items[0];
    /* With only -r it is a range like any other. */
    p->section = own->own.selector_words.len ? own : NULL;
    for (const rule *r = p->rules->items; r && r < p->rules->items + p->rules->count; r++)
        if (r->section && str_is(text, r->section->text))
            p->section = r->section;
    return true;
}

static bool parse_section(budget_parser *p)
{
    const str inside = str_from(p->rest, 1);
    p->range = NULL;
    p->section = NULL;
    return section_has_selectors(inside) ? parse_selector_section(p, inside)
                                         : parse_range_section(p);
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
    metric_form form;
    if (!metric_form_named(word, &form))
        return fail_at(p, word.ptr, "expected " CUSTOM_METRIC_FORMS ", with p1 to p100");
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
    const custom_metric *added = custom_metric_add(p->options, form, expression);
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
    str word = next_word(p->rest);
    while (word.len && word.len < p->rest.len && is_digit(word.ptr[word.len]))
        word.len++;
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
    metric_form form;
    if (metric_form_named(word, &form) && form.kind == METRIC_PERCENTILE)
        return fail_at(p, word.ptr,
                       "say of what, as in %.*s(^/login$) for a route, a span or a slice; a "
                       "range's own lengths are median_occurrence and longest_occurrence",
                       STR_ARG(word));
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

static bool may_be_size(const rule *r)
{
    return r->metric.type == COLUMN_BYTES || (r->pattern && metric_weighs_stacks(r->kind));
}

/* Only 0 may lack its unit, and then suits either. */
static bool add_time_or_size(rule *r, str term)
{
    int64_t ns = 0;
    double amount = 0;
    bool has_unit = true;
    const column_unit *unit = may_be_size(r) && parse_bytes(term, &amount, &has_unit)  ? &byte_unit
                              : r->metric.type == COLUMN_TIME && parse_time(term, &ns) ? &time_unit
                                                                                       : NULL;
    amount += (double)ns;
    if (!has_unit)
        return amount == 0 && unit;
    if (!unit || amount < 0 || (r->written_in && r->written_in != unit))
        return false;
    r->written_in = unit;
    r->amount += amount;
    return true;
}

static bool add_amount_of(rule *r, str term)
{
    double amount;
    bool has_unit;
    if (r->metric.type == COLUMN_TIME || r->metric.type == COLUMN_BYTES)
        return add_time_or_size(r, term);
    if (!rule_is_of_counters(r))
        return add_number(term, &r->amount);
    /* A counter may be negative, and is often of bytes. */
    const bool is_amount = parse_bytes(term, &amount, &has_unit);
    r->amount += is_amount ? amount : 0;
    return is_amount;
}

static const char *amount_expected(const rule *r)
{
    if (rule_is_of_counters(r))
        return "a number, a size such as 100MB";
    if (r->metric.type == COLUMN_BYTES || r->written_in == &byte_unit)
        return "a size with its unit, such as 20MB";
    if (may_be_size(r) && !r->written_in)
        return "a time with its unit, such as 200ms, a size such as 20MB";
    return r->metric.type == COLUMN_TIME ? "a time with its unit, such as 200ms"
                                         : "a number without a unit";
}

static bool parse_amount(budget_parser *p, rule *r)
{
    const char *place = p->rest.ptr;
    const str term = take_term(p, r);
    buffer_add_str(&p->text, term);
    if (str_ends(term, "%") && !r->relative)
        return fail_at(p, place, "a percentage needs something to be one of, as in 'base +10%%'");
    if (str_ends(term, "%"))
        return add_number(str_first(term, term.len - 1), &r->percent) ||
               fail_at(p, place, "expected a percentage such as 10%%, not '%.*s'", STR_ARG(term));
    if (add_amount_of(r, term))
        return true;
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
    rule r = {.line = p->line_number, .range = p->range, .section = p->section};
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

const char *rule_take_unit(rule *r, pool *p, bool is_in_bytes)
{
    if (!is_in_bytes)
        return r->metric.type == COLUMN_BYTES || r->written_in == &byte_unit
                   ? "sizes need heap profiles, but the runs hold times; of a folder with both, "
                     "--heap reads the heap profiles"
                   : NULL;
    if (may_be_size(r) ? r->written_in == &time_unit : r->metric_index != STAT_DEEPEST_STACK)
        return "the runs are heap profiles, which have only allocated, self() and total(), as "
               "sizes "
               "such as 20MB";
    const column own = column_in_bytes(p, r->metric);
    r->metric = own.name ? own : r->metric;
    return NULL;
}
