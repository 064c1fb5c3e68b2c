/* The rows and sections of `check`, and the layouts that show them. */
#ifndef COMMAND_CHECK_LAYOUTS_H
#define COMMAND_CHECK_LAYOUTS_H

#include "render/output.h"
#include "table/result.h"

/* The columns of its rows, which are the rules in the order of the budget. */
typedef enum {
    RULE_TEXT,
    RULE_RANGE,
    RULE_VALUE,
    RULE_BASE,
    RULE_LIMIT,
    RULE_VERDICT,
    RULE_FAILS,
    RULE_METRIC,
    RULE_P_VALUE,
    RULE_RUNS,
    RULE_BASE_RUNS,
    RULE_BUDGET_LINE,
    RULE_EVIDENCE,
    RULE_TESTED,
    RULE_VANISHED,
    RULE_SECTION,
    RULE_CAUTION,
    RULE_COLUMNS
} rule_column;

enum { CHECK_SUSPECTS };

void put_check_text(output *out, const result *r);

/* A comment for a pull request, verdict first. */
void put_check_markdown(output *out, const result *r);

void put_check_html(output *out, const result *r);

void put_check_junit(output *out, const result *r);
void put_check_junit_failure(output *out, const char *message);

#endif
