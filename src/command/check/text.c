/* `check` as text: the verdict, then each rule, and under a broken one who broke it. */
#include "render/text.h"
#include "command/check/layouts.h"
#include "command/check/wording.h"
#include "render/cells.h"
#include "render/heading.h"

enum { WIDEST_SUSPECT = 60 };

static const char *style_of(const cell *row)
{
    return row[RULE_FAILS].number ? RED : has_verdict(row, VERDICT_PASS) ? GREEN : YELLOW;
}

static void put_line(output *out, const char *style, str text)
{
    put_styled(out, style, text, SIZE_MAX);
    put(out, "\n");
}

static void put_rule(output *out, const cell *row, suspect_cursor *suspects, buffer *line,
                     buffer *amount)
{
    const str evidence = text_of(row[RULE_EVIDENCE]);
    const size_t used = put_styled(out, style_of(row), text_of(row[RULE_VERDICT]), LABEL_WIDTH);
    putf(out, "%*s", (int)(LABEL_WIDTH - used), "");
    line->len = amount->len = 0;
    describe_rule(line, row);
    put_styled(out, evidence.len ? BOLD : NULL, buffer_str(line), SIZE_MAX);
    put(out, "   ");
    describe_outcome(amount, row);
    put_line(out, evidence.len ? NULL : DIM, buffer_str(amount));
    while (next_suspect(suspects, row, line, amount)) {
        putf(out, "%*s", LABEL_WIDTH + 2, "");
        put_styled(out, NULL, buffer_str(line),
                   out->width && !suspects->is_of_build ? WIDEST_SUSPECT : WIDEST_TEXT);
        put(out, "   ");
        put_line(out, NULL, buffer_str(amount));
    }
    if (evidence.len) {
        putf(out, "%*s", LABEL_WIDTH + 2, "");
        put_line(out, CYAN, evidence);
    }
}

void put_check_text(output *out, const result *r)
{
    buffer line = {.pool = out->text.pool}, amount = {.pool = out->text.pool};
    const verdict_tally tally = tally_verdicts(r);
    const char *style = tally.failing || tally.partial  ? BOLD ";" RED
                        : tally.unsure || tally.warning ? BOLD ";" YELLOW
                                                        : BOLD ";" GREEN;
    put_styled(out, style, str_of(overall_verdict(&tally)), SIZE_MAX);
    put(out, ": ");
    describe_tally(&line, &tally);
    put_line(out, NULL, buffer_str(&line));
    line.len = 0;
    describe_runs(&line, r);
    put_labelled(out, "Runs", NULL, &line);
    describe_threads(&line, r);
    put_labelled(out, table_row_count(r->threads) == 1 ? "Thread" : "Threads", NULL, &line);
    put(out, "\n");
    suspect_cursor suspects = suspects_open(r);
    table_cursor c = table_open(r->rows);
    for (const cell *row; (row = table_next(&c));)
        put_rule(out, row, &suspects, &line, &amount);
}
