/* Shell patterns, with the same meaning on every system. Windows has no fnmatch(). */
#ifndef BASE_GLOB_H
#define BASE_GLOB_H

#include "base/str.h"

/* As fnmatch() without flags in the C locale: *, ?, [a-z], [!a], [[:digit:]] and \ work on bytes.
 */
bool glob_matches(const char *glob, str text);

#endif
