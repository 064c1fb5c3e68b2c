/* `check` as JUnit XML: a test case for each rule, and one more, in error, if data is missing. */
#include "command/check/layouts.h"
#include "command/check/wording.h"
#include "render/cells.h"

static void put_attribute(output *out, const char *name, str value)
{
    putf(out, " %s=\"", name);
    add_markup_text(&out->text, value);
    put(out, "\"");
}

static void put_text_line(output *out, str text)
{
    add_markup_text(&out->text, text);
    put(out, "\n");
}

static void open_case(output *out, const char *class_name, str name)
{
    put(out, "    <testcase");
    put_attribute(out, "classname", str_of(class_name));
    put_attribute(out, "name", name);
    put(out, ">\n");
}

static void put_case(output *out, const result *r, const cell *row, suspect_cursor *suspects,
                     buffer *text, buffer *amount)
{
    const str word = text_of(row[RULE_VERDICT]), evidence = text_of(row[RULE_EVIDENCE]);
    const bool fails = row[RULE_FAILS].number;
    const bool skipped = !fails && has_verdict(row, VERDICT_UNSURE);
    const char *element = fails ? "failure" : skipped ? "skipped" : "system-out";
    text->len = 0;
    describe_rule(text, row);
    open_case(out, r->title, buffer_str(text));
    text->len = 0;
    buffer_printf(text, "%s: ", word.ptr);
    describe_outcome(text, row);
    putf(out, "      <%s", element);
    if (fails)
        put_attribute(out, "type", word);
    if (fails || skipped)
        put_attribute(out, "message", buffer_str(text));
    put(out, ">");
    put_text_line(out, buffer_str(text));
    while (next_suspect(suspects, row, text, amount)) {
        buffer_printf(text, "   %s", buffer_str(amount).ptr);
        put_text_line(out, buffer_str(text));
    }
    if (evidence.len)
        put_text_line(out, evidence);
    putf(out, "</%s>\n    </testcase>\n", element);
}

static void put_losses(output *out, const result *r, buffer *text)
{
    open_case(out, r->title, STR("all input was read"));
    put(out, "      <error type=\"loss\" message=\"data is missing\">");
    table_cursor c = table_open(r->warnings);
    while (output_flow(out) && next_loss(&c, text))
        put_text_line(out, buffer_str(text));
    put(out, "</error>\n    </testcase>\n");
}

typedef struct {
    long long tests, failures, errors, skipped;
} case_counts;

static void open_suite(output *out, case_counts counts)
{
    put(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    putf(out,
         "<testsuites name=\"hotspan check\" tests=\"%lld\" failures=\"%lld\" errors=\"%lld\">\n",
         counts.tests, counts.failures, counts.errors);
    putf(out,
         "  <testsuite name=\"hotspan check\" tests=\"%lld\" failures=\"%lld\" errors=\"%lld\" "
         "skipped=\"%lld\">\n",
         counts.tests, counts.failures, counts.errors, counts.skipped);
}

static void close_suite(output *out)
{
    put(out, "  </testsuite>\n</testsuites>\n");
}

void put_check_junit(output *out, const result *r)
{
    buffer text = {.pool = out->text.pool}, amount = {.pool = out->text.pool};
    const verdict_tally tally = tally_verdicts(r);
    open_suite(out, (case_counts){.tests = tally.rules + tally.partial,
                                  .failures = tally.failing,
                                  .errors = tally.partial,
                                  .skipped = tally.unsure});
    suspect_cursor suspects = suspects_open(r);
    table_cursor c = table_open(r->rows);
    for (const cell *row; (row = table_next(&c));)
        put_case(out, r, row, &suspects, &text, &amount);
    if (tally.partial)
        put_losses(out, r, &text);
    close_suite(out);
}

void put_check_junit_failure(output *out, const char *message)
{
    open_suite(out, (case_counts){.tests = 1, .errors = 1});
    open_case(out, "hotspan check", STR("the budget was checked"));
    put(out, "      <error type=\"error\"");
    put_attribute(out, "message", str_of(message));
    put(out, ">");
    put_text_line(out, str_of(message));
    put(out, "</error>\n    </testcase>\n");
    close_suite(out);
}
