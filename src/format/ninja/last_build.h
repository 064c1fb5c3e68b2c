/* Finds the steps of the last build among the lines of Ninja's log, which holds many builds and
 * marks none. docs/builds.md has the rules. The lines wait in a spool, so any number of them
 * takes bounded memory. */
#ifndef FORMAT_NINJA_LAST_BUILD_H
#define FORMAT_NINJA_LAST_BUILD_H

#include "spool/spool.h"

/* One line; or one step, with the output and the place of the line that names it. */
typedef struct {
    uint32_t start, end; /* in milliseconds since its build began */
    int64_t mtime;       /* not negative */
    str output, hash;
    uint64_t offset, bytes;
} log_entry;

/* Start from log_lines_init(). */
typedef struct {
    pool *pool;
    spool spool;
    buffer blob;
    uint64_t count;
    uint32_t last_end;
    uint64_t tail_offset; /* from here on, no line ends before the one above it */
} log_lines;

void log_lines_init(log_lines *lines, pool *p);

/* In the order of the file. */
bool log_lines_add(log_lines *lines, const log_entry *line);

/* The step lasts for the call. */
typedef void step_taker(void *target, const log_entry *step);

/* Gives the steps of the last build by their starts, the shortest first. Returns how many steps the
 * whole log has. */
uint64_t find_last_build(log_lines *lines, int64_t version, step_taker *take, void *target);

#endif
