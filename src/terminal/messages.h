/* What goes to standard error. Text from a trace is made visible first. */
#ifndef TERMINAL_MESSAGES_H
#define TERMINAL_MESSAGES_H

#include "query/query.h"

/* For the program's own words only. */
PRINTF_LIKE(1) void print_formatted(const char *format, ...);

/* "hotspan: LABEL: TEXT". The label may be empty. */
void print_message(const char *label, const char *text);

void print_failure(const job *j);

/* Losses always; warnings unless -q; notes with -v. */
void print_warnings(query *q);

void print_remark(const query *q);

/* The same lines, into a buffer until that holds about `most` bytes. The second gives the failure,
 * or else the remark. */
void add_warnings(buffer *out, query *q, size_t most);
void add_last_words(buffer *out, const query *q, size_t most);

/* For -v: bytes read and spilled, and peak memory. */
void print_usage_of_resources(const query *q);

#endif
