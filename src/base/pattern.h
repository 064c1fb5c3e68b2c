/* Regular expressions, unanchored, as JavaScript writes them; (?i) and [[:digit:]] work too. They
 * match characters. Threads may share one. */
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include "base/pool.h"

typedef struct {
    /* As typed, but with "(?i)x" as "(?i:x)", so that "|" and another expression may follow. */
    const char *source;
    const struct pattern_program *program;
} pattern;

/* NULL means that the job has failed; its message names `flag` as where the text came from. */
pattern *pattern_compile(pool *p, str source, const char *flag);

/* A NULL pattern matches nothing. A match that would take too much time or memory gives false, and
 * fails the job that compiled the pattern. */
bool pattern_matches(const pattern *p, str text);

/* The source without its flag and anchors, to compare names with. */
str pattern_core(const pattern *p);

#endif
