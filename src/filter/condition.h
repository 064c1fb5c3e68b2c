/* One --where: a test of an event's name, categories, length, source or one of its args. */
#ifndef FILTER_CONDITION_H
#define FILTER_CONDITION_H

#include "base/pattern.h"
#include "base/vec.h"

typedef enum { TESTS_NAME, TESTS_CATEGORY, TESTS_DURATION, TESTS_SOURCE, TESTS_ARG } condition_key;

typedef enum {
    IS_LIKE,
    IS_UNLIKE,
    IS_MATCHED,
    IS_BELOW,
    IS_AT_MOST,
    IS_ABOVE,
    IS_AT_LEAST
} condition_test;

typedef struct {
    const char *text; /* as typed, without the spaces around the operator */
    condition_key key;
    const char *path; /* for TESTS_ARG */
    condition_test test;

    /* The key and the test say which of these is the value. */
    const char *glob;
    const pattern *pattern;
    double number;
    int64_t whole_number; /* the same, rounded; UNKNOWN if it is too large */
    int64_t time;
} condition;

/* False means that the job has failed. */
bool condition_parse(pool *p, str text, condition *out);

/* For a name, an event's whole `cat`, or a source or an arg, which has no pointer if it is missing.
 */
bool condition_holds_for_text(const condition *c, str text, buffer *scratch);

/* `dur` is UNKNOWN for an event that has none. */
bool condition_holds_for_duration(const condition *c, int64_t dur);

#endif
