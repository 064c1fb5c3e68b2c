/* The result of `check` in words, as raw text. Text, Markdown and JUnit share this. */
#ifndef COMMAND_CHECK_WORDING_H
#define COMMAND_CHECK_WORDING_H

#include "command/check/layouts.h"
#include "command/check/verdict.h"

typedef struct {
    int64_t rules, failing, warning, unsure; /* the last two without those that fail the build */
    int64_t untested; /* times that were judged without the significance test */
    int64_t runs, base_runs;
    bool partial;
} verdict_tally;

/* Here and below, `row` is a row of the result, and so a rule. */
bool has_verdict(const cell *row, verdict wanted);

verdict_tally tally_verdicts(const result *r);

/* The first that applies of "FAIL", "INCOMPLETE", "UNSURE", "WARN" and "PASS". */
const char *overall_verdict(const verdict_tally *tally);

/* What follows that: "1 of 4 rules broken, 1 unsure (median of 5 runs, against 5 in the base)". */
void describe_tally(buffer *out, const verdict_tally *tally);

/* The rule with its section: "[open] wall <= 2s". */
void describe_rule(buffer *out, const cell *row);

/* RULE_VALUE, RULE_BASE or RULE_LIMIT; nothing for null. */
void describe_amount(buffer *out, const cell *row, rule_column which);

/* "+12%" against the base, and "0.004"; nothing where they do not apply. */
void describe_change(buffer *out, const cell *row);
void describe_p_value(buffer *out, const cell *row);

/* All of these in a line: "785 ms, limit 53.8 ms (base 22.6 ms, +3382%, p 0.004)". */
void describe_outcome(buffer *out, const cell *row);

/* Gives the suspects of each rule in turn, while the rules are read in order. */
typedef struct {
    table_cursor cursor;
    const cell *row;
    bool is_of_build; /* the last one given was from a producer's section */
} suspect_cursor;

suspect_cursor suspects_open(const result *r);

/* Appends "Includes: " for a row of suspects that is from such a section, and says whether it is.
 */
bool describe_suspects_section(buffer *out, const cell *suspect);

/* Replaces `who` with "parse app.js:3", and `amount` with "785 ms, was 22.6 ms". False when this
 * rule has no more. */
bool next_suspect(suspect_cursor *c, const cell *row, buffer *who, buffer *amount);

/* Replaces `out` with the next loss among the warnings: "run3.json: the file is cut short". */
bool next_loss(table_cursor *warnings, buffer *out);

#endif
