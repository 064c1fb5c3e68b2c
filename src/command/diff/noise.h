/* What a diff found to be more than noise, for all its layouts. Descriptions append raw text. */
#ifndef COMMAND_DIFF_NOISE_H
#define COMMAND_DIFF_NOISE_H

#include "table/result.h"

bool diff_was_tested(const result *r);

/* Whether the diff was tested, and this metric of stat changed by no more than chance could. */
bool metric_change_is_noise(const result *r, const char *metric);

/* "wall, busy", or "none". Nothing unless the diff was tested. */
void describe_changed_metrics(buffer *out, const result *r);

/* One or two sentences on what the test found, or on why there was none. */
void describe_noise(buffer *out, const result *r);

#endif
