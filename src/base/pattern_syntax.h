/* Rewrites an expression in PCRE2's syntax, keeping the meaning that POSIX and glibc give it. */
#ifndef BASE_PATTERN_SYNTAX_H
#define BASE_PATTERN_SYNTAX_H

#include "base/vec.h"

typedef struct {
    buffer pcre2;    /* for the options UTF and DOTALL */
    buffer joinable; /* the source, with "(?i)x" as "(?i:x)" so that the flag ends with it */
    bool has_back_reference;
} pattern_translation;

/* Gives what is wrong with the source, or NULL. Running out of memory fails the pool's job. */
const char *pattern_translate(pool *p, str source, pattern_translation *out);

#endif
