/* The language of -r. */
#ifndef FILTER_RANGE_SPEC_H
#define FILTER_RANGE_SPEC_H

#include "base/pattern.h"
#include "base/vec.h"

typedef enum { END_OPEN, END_TIME, END_NAME, END_FUNCTION } end_kind;

typedef struct {
    end_kind kind;
    int64_t time;
    str name;
    bool forced; /* written with "name:" */
    const pattern *function;
    const struct range_spec *row; /* what it means if no mark has its name, as task@3; or NULL */
} range_end;

enum { ALL_OCCURRENCES = 0, LONGEST_OCCURRENCE = -1 };

typedef struct range_spec {
    const char *text;
    bool has_two_ends;
    range_end start, end;    /* with one end, `start` names what to look for */
    int64_t index;           /* from 1, or one of the above */
    bool end_may_take_index; /* as in start..task@3, where it is the row's unless task is a mark */
} range_spec;

/* NULL means that the job has failed, with a message that says how to write it. */
range_spec *range_spec_parse(pool *p, str text);

/* The same for a range from elsewhere than -r. The message starts with `origin`. */
range_spec *range_spec_parse_from(pool *p, str text, const char *origin);

/* Append ranges that parse back to the same thing. */
bool range_spec_write_name(buffer *out, str name, uint64_t index);
bool range_spec_write_times(buffer *out, int64_t start, int64_t end);

/* Whether NAME@N always means a row of a list, as it does for task, input and region. With wait,
 * navigation and lcp, a span or slice of that name comes first. */
bool range_spec_reserves_name(str name);

#endif
