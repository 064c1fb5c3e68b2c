/* What a result is about, in the lines that stand above its rows. Each appends raw text. */
#ifndef RENDER_HEADING_H
#define RENDER_HEADING_H

#include "table/result.h"

/* "trace.json", or "12 files". */
void describe_input_name(buffer *out, const result *r);

/* "Chrome trace, 2.1 s, 5,210 events". */
void describe_input_contents(buffer *out, const result *r);

/* Both of those. */
void describe_inputs(buffer *out, const result *r);

/* The threads that were chosen. */
void describe_threads(buffer *out, const result *r);

/* For a subtitle: "Threads: 10 named main, range task@2". */
void describe_threads_and_range(buffer *out, const result *r);

/* "5 Node processes of 15 files; base: 5 files (--runs auto)". Nothing if there was no grouping. */
void describe_runs(buffer *out, const result *r);

/* For a result without rows: what might have given some. */
void describe_no_rows(buffer *out, const result *r);

#endif
