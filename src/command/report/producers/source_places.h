/* Finds the line and column of tsc's offsets, in the sources under the folder of --maps. */
#ifndef COMMAND_REPORT_PRODUCERS_SOURCE_PLACES_H
#define COMMAND_REPORT_PRODUCERS_SOURCE_PLACES_H

#include "base/vec.h"

/* Start with its pool, its folder, its unit and the pool of each buffer. It holds the last file it
 * read. */
typedef struct {
    pool *pool;
    const char *folder;
    bool counts_bytes; /* offsets count UTF-8 bytes, and else UTF-16 units */
    buffer path, text;
} source_finder;

typedef struct {
    uint64_t line, column; /* from 1; the column in UTF-16 units, as editors count */
    str text;              /* lasts until the next call */
} source_place;

/* `start` lies before any space and comments that precede
 * the code. False if no file under the folder matches the end of `path` and is long enough. */
bool source_find_place(source_finder *f, str path, uint64_t start, uint64_t end, source_place *out);

#endif
