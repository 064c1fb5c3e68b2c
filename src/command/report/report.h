/* The parts of the report: the tables that it asks for, the findings that it draws from them, and
 * its layouts. */
#ifndef COMMAND_REPORT_REPORT_H
#define COMMAND_REPORT_REPORT_H

#include "query/totals.h"

/* Indexes the report's totals, and names the sections of its result. */
typedef enum {
    REPORT_STAT,
    REPORT_ACTIVITY,
    REPORT_TIMELINE,
    REPORT_TOP,
    REPORT_TIMINGS,
    REPORT_TASKS,
    REPORT_INPUTS,
    REPORT_REFLOWS,
    REPORT_PROCESSES,
    REPORT_THREADS,
    REPORT_LOAD,
    REPORT_UNFINISHED,

    /* The longer lists that only HTML has room for. */
    REPORT_HTML_TOP,
    REPORT_HTML_TREE,
    REPORT_HTML_TASKS,
    REPORT_HTML_INPUTS,
    REPORT_HTML_TIMINGS,
    REPORT_TOTALS,

    /* The tables of html_panels.h follow, in the order of panel_table. */
    REPORT_FIRST_PANEL_TABLE = REPORT_TOTALS,
} report_section;

/* The kinds of finding that say what no table does, and so are written in every format. */
#define KIND_ALSO "also"
#define KIND_LOAD "load"
#define KIND_CAUTION "caution"
#define KIND_NEXT "next"

/* What the findings are drawn from, and where they go. */
typedef struct {
    query *query;
    const total *totals; /* by report_section */
    const cell *metrics; /* a row of stat, added up over the files */
    bool single_file;
    findings *findings;
    buffer *words; /* of the finding that is being added */
} report;

static inline int64_t report_metric(const report *r, stat_column which)
{
    return r->metrics[which].number;
}

/* findings.c: adds all findings in the order of reading, the advice last. */
void report_add_findings(report *r);

/* advice.c */
void report_add_advice(report *r);

void put_report_text(output *out, const result *r);
void put_report_html(output *out, const result *r);

#endif
