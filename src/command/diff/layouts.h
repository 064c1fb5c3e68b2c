/* How a diff is written, where that is more than its tables. */
#ifndef COMMAND_DIFF_LAYOUTS_H
#define COMMAND_DIFF_LAYOUTS_H

#include "render/output.h"
#include "table/result.h"

void put_diff_text(output *out, const result *r);
void put_diff_html(output *out, const result *r);

#endif
