/* How `check` is written, where that is more than its tables. */
#ifndef COMMAND_CHECK_LAYOUTS_H
#define COMMAND_CHECK_LAYOUTS_H

#include "render/output.h"
#include "table/result.h"

void put_check_text(output *out, const result *r);

/* A comment for a pull request, verdict first. */
void put_check_markdown(output *out, const result *r);

void put_check_junit(output *out, const result *r);
void put_check_junit_failure(output *out, const char *message);

#endif
