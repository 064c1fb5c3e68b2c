/* Parses the long arrays of numbers in a profile. */
#ifndef FORMAT_JSON_SERIES_H
#define FORMAT_JSON_SERIES_H

#include "format/model.h"

/* Reads `item,` pairs of a series on the fast path until `capacity` are read or something else
 * comes. Returns where the next item starts. */
const char *series_parse(const char *p, const char *limit, series kind, int64_t *values,
                         size_t capacity, size_t *count);

/* One item of a series. A bad time counts as 0, with a warning; another bad item is UNKNOWN. */
int64_t series_value(series kind, str text, warning_set *warnings, uint64_t offset);

#endif
