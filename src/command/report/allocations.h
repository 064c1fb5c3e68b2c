/* The report of heap profiles, and the pointer to one where a profile has much GC. */
#ifndef COMMAND_REPORT_ALLOCATIONS_H
#define COMMAND_REPORT_ALLOCATIONS_H

#include "command/report/report.h"

/* Stands in for report_add_findings(), and skips the tables of times. */
void report_on_allocations(report *r, summed_question *summed);

/* Goes on under the finding about GC. */
void say_who_allocates(report *r);

#endif
