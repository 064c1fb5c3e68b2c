/* `check` as a comment for a pull request. */
#include "render/markdown.h"
#include "command/check/layouts.h"
#include "command/check/wording.h"
#include "render/cells.h"
#include "render/heading.h"

/* A batch can lose thousands of files. */
enum { MOST_WARNINGS = 10 };

/* Where each part must end in a comment that cannot hold everything. The rest is for the threads
 * and runs, which are short. */
enum { TABLE_END = 28000, EXPLANATIONS_END = 50000, WARNINGS_END = 58000 };

/* Such a comment takes the rules in this order. */
typedef enum { FAILING_RULES, UNSURE_RULES, KEPT_RULES, ALL_RULES } rule_group;

typedef struct {
    output *out;
    const result *result;
    bool is_short; /* the whole would not fit, so parts are cut or left out */
    int64_t rules_left_out, explanations_left_out;
    buffer text, amount, scratch;
} comment;

static bool is_in_group(const cell *row, rule_group group)
{
    const rule_group own = row[RULE_FAILS].number           ? FAILING_RULES
                           : has_verdict(row, VERDICT_PASS) ? KEPT_RULES
                                                            : UNSURE_RULES;
    return group == ALL_RULES || group == own;
}

/* Takes back what was written since `start`, if room is short and it reaches past `end`. */
static bool keep_if_it_fits(comment *c, size_t start, size_t end)
{
    if (!c->is_short || c->out->text.len <= end)
        return true;
    c->out->text.len = start;
    return false;
}

static str shortened(comment *c, str text)
{
    return c->is_short ? markdown_shortened(&c->scratch, c->result, text) : text;
}

static void put_rule_row(comment *c, const cell *row)
{
    static const rule_column amounts[] = {RULE_VALUE, RULE_LIMIT, RULE_BASE};
    output *out = c->out;
    const char *strong = row[RULE_FAILS].number ? "**" : "";
    putf(out, "| %s%s%s | ", strong, text_of(row[RULE_VERDICT]).ptr, strong);
    c->text.len = 0;
    describe_rule(&c->text, row);
    put_markdown_code(out, shortened(c, buffer_str(&c->text)));
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        put(out, " | ");
        describe_amount(&out->text, row, amounts[i]);
    }
    put(out, " | ");
    describe_change(&out->text, row);
    put(out, " | ");
    describe_p_value(&out->text, row);
    put(out, row[RULE_TESTED].number == 0 ? "not tested |\n" : " |\n");
}

static void put_rule_rows(comment *c, rule_group group)
{
    table *rules = c->result->rows;
    table_cursor cursor = table_open(rules);
    for (const cell *row; (row = table_next(&cursor));) {
        const size_t start = c->out->text.len;
        if (!is_in_group(row, group))
            continue;
        put_rule_row(c, row);
        c->rules_left_out += !keep_if_it_fits(c, start, TABLE_END);
    }
}

/* An indented block has no fence that its text could close, and leaves a | as it is. */
static void put_block_line(comment *c, str text)
{
    put(c->out, "    ");
    add_visible(&c->out->text, shortened(c, text));
    put(c->out, "\n");
}

static void put_explanation(comment *c, const cell *row, suspect_cursor *suspects)
{
    output *out = c->out;
    putf(out, "\n**%s** on line %lld of the budget: ", text_of(row[RULE_VERDICT]).ptr,
         (long long)row[RULE_BUDGET_LINE].number);
    describe_outcome(&out->text, row);
    put(out, "\n\n");
    c->text.len = 0;
    describe_rule(&c->text, row);
    put_block_line(c, buffer_str(&c->text));
    while (next_suspect(suspects, row, &c->text, &c->amount)) {
        put(out, "  ");
        buffer_printf(&c->text, "   %s", buffer_str(&c->amount).ptr);
        put_block_line(c, buffer_str(&c->text));
    }
    put_block_line(c, text_of(row[RULE_EVIDENCE]));
}

static void put_explanations(comment *c, rule_group group)
{
    table *rules = c->result->rows;
    suspect_cursor suspects = suspects_open(c->result);
    table_cursor cursor = table_open(rules);
    for (const cell *row; (row = table_next(&cursor));) {
        const size_t start = c->out->text.len;
        if (!is_in_group(row, group)) {
            while (next_suspect(&suspects, row, &c->text, &c->amount))
                continue;
        } else if (text_of(row[RULE_EVIDENCE]).len) {
            put_explanation(c, row, &suspects);
            c->explanations_left_out += !keep_if_it_fits(c, start, EXPLANATIONS_END);
        }
    }
}

/* The reader of a comment does not see standard error. */
static bool next_warning(table_cursor *warnings, buffer *out)
{
    for (const cell *row; (row = table_next(warnings));) {
        const str code = text_of(row[WARNING_CODE]);
        if (!str_is(code, warning_describe(WARN_UNEVEN_RUNS)->code) &&
            !str_is(code, warning_describe(WARN_PARTIAL_BUILD)->code) &&
            !str_is(code, warning_describe(WARN_MAY_LACK_FREED)->code))
            continue;
        const str path = text_of(row[WARNING_PATH]);
        out->len = 0;
        return buffer_printf(out, "%s%s%s", path.ptr, path.len ? ": " : "",
                             text_of(row[WARNING_MESSAGE]).ptr);
    }
    return false;
}

static void put_warnings(comment *c, const char *title, bool (*next)(table_cursor *, buffer *))
{
    int64_t count = 0, shown = 0;
    table_cursor cursor = table_open(c->result->warnings);
    while (next(&cursor, &c->text)) {
        if (count++ == 0)
            putf(c->out, "\n%s:\n\n", title);
        const size_t start = c->out->text.len;
        if (shown < MOST_WARNINGS) {
            put_block_line(c, buffer_str(&c->text));
            shown += keep_if_it_fits(c, start, WARNINGS_END);
        }
    }
    if (count > shown)
        putf(c->out, "    and %s more\n", format_count(count - shown).text);
}

static void put_fact(comment *c, const char *label, void (*describe)(buffer *, const result *))
{
    c->text.len = 0;
    describe(&c->text, c->result);
    putf(c->out, "\n%s: ", label);
    put_markdown_code(c->out, shortened(c, buffer_str(&c->text)));
    put(c->out, "\n");
}

static void put_by_group(comment *c, void (*put_group)(comment *, rule_group))
{
    if (!c->is_short) {
        put_group(c, ALL_RULES);
        return;
    }
    put_group(c, FAILING_RULES);
    put_group(c, UNSURE_RULES);
    put_group(c, KEPT_RULES);
}

static void put_comment(comment *c)
{
    output *out = c->out;
    const verdict_tally tally = tally_verdicts(c->result);
    putf(out, "**%s**: ", overall_verdict(&tally));
    describe_tally(&out->text, &tally);
    put(out, "\n\n| verdict | rule | value | limit | base | change | p |\n"
             "|---|---|--:|--:|--:|--:|--:|\n");
    put_by_group(c, put_rule_rows);
    put_by_group(c, put_explanations);
    if (c->rules_left_out || c->explanations_left_out)
        putf(out,
             "\nLeft out to fit a comment: %s of the rules and %s of the explanations (-n 0 shows "
             "all)\n",
             format_count(c->rules_left_out).text, format_count(c->explanations_left_out).text);
    put_warnings(c, "Missing data", next_loss);
    put_warnings(c, "Warning", next_warning);
    put_fact(c, "Runs", describe_runs);
    put_fact(c, "Threads", describe_threads);
}

void put_check_markdown(output *out, const result *r)
{
    pool *p = out->text.pool;
    comment c = {out, r, .text.pool = p, .amount.pool = p, .scratch.pool = p};
    const size_t start = out->text.len;
    put_comment(&c);
    if (markdown_is_limited(r) && out->text.len > COMMENT_BYTES) {
        out->text.len = start;
        c.is_short = true;
        put_comment(&c);
    }
}
