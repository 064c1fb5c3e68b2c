/* How the report is written, where that is more than its tables. */
#ifndef COMMAND_REPORT_LAYOUTS_H
#define COMMAND_REPORT_LAYOUTS_H

#include "render/output.h"
#include "table/result.h"

void put_report_text(output *out, const result *r);
void put_report_html(output *out, const result *r);

#endif
