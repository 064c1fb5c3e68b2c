/* The last parts of the paths in a row's name, by which the rows of two checkouts pair.
 *
 * A name is one or more keys with " / " between them. A key is a path, or else a name that holds
 * some, as clang's "(lambda at /src/a.cpp:3:9)" does. Either slash divides a path. */
#ifndef COMBINE_PATH_ENDS_H
#define COMBINE_PATH_ENDS_H

#include "base/vec.h"

/* How many parts the longest of the paths has; at least 1. */
size_t most_path_parts(str name);

/* Sets `out` to the name with at most that many parts of each path. */
bool path_ends_write(buffer *out, str name, size_t parts);

#endif
