/* The sections of the report. */
#ifndef COMMAND_REPORT_REPORT_H
#define COMMAND_REPORT_REPORT_H

#include "query/totals.h"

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
    REPORT_SECTIONS
} report_section;

/* advice.c: rows of kind ("load", "also", "caution" or "next") and text. */
table *report_advice(query *q, const total totals[REPORT_SECTIONS]);

#endif
