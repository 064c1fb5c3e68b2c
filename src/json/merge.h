/* The one rule for args that are written in several parts. */
#ifndef JSON_MERGE_H
#define JSON_MERGE_H

#include "base/vec.h"

/* Appends two valid, padded objects to `out` as one. Members of one name, within either or across
 * both, are merged at every depth if they are objects; otherwise the later replaces the earlier.
 * Either text may be empty. Neither may lie in `out`. */
bool json_add_merged(buffer *out, str earlier, str later);

#endif
