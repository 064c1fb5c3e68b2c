/* A producer's sections in the HTML report. Each row leads to exactly what it is made of. */
#ifndef COMMAND_REPORT_HTML_SECTIONS_H
#define COMMAND_REPORT_HTML_SECTIONS_H

#include "command/report/report.h"
#include "render/html.h"

/* Those that it has of the places `from` up to `to`. */
void put_html_sections(draft *d, const report *r, size_t from, size_t to);

#endif
