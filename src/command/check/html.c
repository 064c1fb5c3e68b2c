/* `check` as HTML: the verdict, a table of the rules, and under a broken one who broke it. It needs
 * neither script nor style sheet. */
#include "render/html.h"
#include "command/check/layouts.h"
#include "command/check/wording.h"
#include "render/cells.h"
#include "render/heading.h"

static const rule_column amounts[] = {RULE_VALUE, RULE_LIMIT, RULE_BASE};

enum { COLUMNS_AFTER_VERDICT = 3 + COUNT_OF(amounts) };

/* Writes the text whole, and empties it. */
static void put_element(output *out, const char *opening, buffer *text, const char *closing)
{
    put(out, opening);
    add_markup_text(&out->text, buffer_str(text));
    put(out, closing);
    text->len = 0;
}

static void put_number(output *out, buffer *text)
{
    put_element(out, "<td align=\"right\">", text, "</td>");
}

static void put_rule(output *out, const cell *row, buffer *text)
{
    putf(out, "<tr><td><b class=\"%s\">%s</b></td>",
         row[RULE_FAILS].number           ? "fails"
         : has_verdict(row, VERDICT_PASS) ? "passes"
                                          : "doubts",
         text_of(row[RULE_VERDICT]).ptr);
    describe_rule(text, row);
    put_element(out, "<td><code>", text, "</code></td>");
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        describe_amount(text, row, amounts[i]);
        put_number(out, text);
    }
    describe_change(text, row);
    put_number(out, text);
    describe_p_value(text, row);
    buffer_add_str(text, row[RULE_TESTED].number == 0 ? STR("not tested") : STR(""));
    put_number(out, text);
    put(out, "</tr>\n");
}

static void put_explanation(output *out, const cell *row, suspect_cursor *suspects, buffer *text)
{
    buffer amount = {.pool = text->pool};
    if (!text_of(row[RULE_EVIDENCE]).len)
        return;
    putf(out, "<tr class=\"why\"><td></td><td colspan=\"%d\">", COLUMNS_AFTER_VERDICT);
    while (next_suspect(suspects, row, text, &amount)) {
        put_element(out, "<div>", text, " ");
        put_element(out, "<span class=\"dim\">", &amount, "</span></div>\n");
    }
    buffer_set(text, row[RULE_EVIDENCE].text);
    put_element(out, "<code>", text, "</code></td></tr>\n");
}

void put_check_html(output *out, const result *r)
{
    buffer text = {.pool = out->text.pool}, runs = {.pool = out->text.pool};
    const verdict_tally tally = tally_verdicts(r);
    buffer_printf(&text, "%s: %s", overall_verdict(&tally), r->title);
    describe_runs(&runs, r);
    put_html_start(out, r, buffer_str(&text), buffer_str(&runs));
    putf(out, "<section id=\"verdict\"><h2><b class=\"%s\">%s</b> ",
         tally.failing || tally.partial  ? "fails"
         : tally.unsure || tally.warning ? "doubts"
                                         : "passes",
         overall_verdict(&tally));
    text.len = 0;
    describe_tally(&text, &tally);
    put_element(out, "", &text, "</h2>\n");
    describe_threads(&text, r);
    put_element(out, "<p class=\"dim\">Measured on ", &text, "</p></section>\n");
    put_html_warnings(out, r);
    put(out, "<section id=\"rules\"><table>\n<thead><tr><th align=\"left\">verdict</th>"
             "<th align=\"left\">rule</th><th align=\"right\">value</th>"
             "<th align=\"right\">limit</th><th align=\"right\">base</th>"
             "<th align=\"right\">change</th><th align=\"right\">p</th></tr></thead>\n<tbody>\n");
    suspect_cursor suspects = suspects_open(r);
    table_cursor c = table_open(r->rows);
    for (const cell *row; output_flow(out) && (row = table_next(&c));) {
        put_rule(out, row, &text);
        put_explanation(out, row, &suspects, &text);
    }
    put(out, "</tbody>\n</table></section>\n</body>\n</html>\n");
}
