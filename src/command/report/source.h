/* What the report says about the source of the functions that it ranks. */
#ifndef COMMAND_REPORT_SOURCE_H
#define COMMAND_REPORT_SOURCE_H

#include "command/report/report.h"

/* `traits` has the rows of traits_of_urls, in analysis/samples/source_lines.h. */
void caution_of_missing_maps(report *r, table *traits);
void suggest_annotate(report *r, table *traits);

/* These append the expression that matches only that name; the second as a word of a command. */
bool add_pattern_of_name(buffer *out, str name);
void add_exact_pattern(buffer *words, str name);

#endif
