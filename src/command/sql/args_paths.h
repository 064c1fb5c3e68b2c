/* A statement that reads args only as `args ->> 'path'` cannot tell args that lack all of its paths
 * from null. Most events lack them, and SQLite then need not hold, parse or sort those. */
#ifndef COMMAND_SQL_ARGS_PATHS_H
#define COMMAND_SQL_ARGS_PATHS_H

#include "base/vec.h"

enum { MOST_ARGS_PATHS = 4 };

/* Keys with dots between them. None means that the statement may read anything. */
typedef struct {
    str items[MOST_ARGS_PATHS];
    size_t count;
} args_paths;

/* They point into the statement. */
args_paths args_paths_of(const char *statement);

/* `args` is valid and padded. */
bool args_may_be_read(const args_paths *paths, str args);

#endif
