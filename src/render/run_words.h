/* How files were grouped into runs, and what a diff found to be more than noise, as raw text. */
#ifndef RENDER_RUN_WORDS_H
#define RENDER_RUN_WORDS_H

#include "table/result.h"

/* "5 Node processes of 15 files; base: 5 files (--runs auto)". Nothing if there was no grouping. */
void describe_runs(buffer *out, const result *r);

bool diff_was_tested(const result *r);

/* Whether a diff found that this metric of stat changed by more than noise. */
bool metric_really_changed(const result *r, const char *metric);

/* "wall, busy", or "none". Nothing unless the result is a diff that was tested. */
void describe_changed_metrics(buffer *out, const result *r);

/* One or two sentences on what the test of a diff found, or on why there was none. */
void describe_noise(buffer *out, const result *r);

#endif
