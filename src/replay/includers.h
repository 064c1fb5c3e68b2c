/* clang's keys: the source of a trace, and the file that a slice of it lies in. */
#ifndef REPLAY_INCLUDERS_H
#define REPLAY_INCLUDERS_H

#include "replay/analysis.h"

/* The arg in which a Source slice names its header. */
#define HEADER_ARG "detail"

typedef struct {
    int64_t end;
    size_t name_at; /* in `names` */
} open_include;

/* The selectors may hide the headers from the replay, so this reads the thread's slices beside it.
 * Start from includer_finder_of(). */
typedef struct {
    const aggregator *agg;
    uint32_t thread;
    spool_cursor slices;
    const record *next;
    VEC(open_include) open;
    buffer names;
} includer_finder;

includer_finder includer_finder_of(const aggregator *agg);

/* The innermost header around the slice, or else the source. It lasts until the next call. Slices
 * must come in the order of the replay, but any may be left out. */
str includer_of(includer_finder *f, const slice *s);

#endif
