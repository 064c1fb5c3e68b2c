/* Finds the group of a binary trace's track: the names of its ancestors. */
#ifndef RESOLVE_TRACK_GROUPS_H
#define RESOLVE_TRACK_GROUPS_H

#include "spool/paged.h"
#include "trace/trace.h"

/* Start from {trace, pool}. */
typedef struct {
    trace *trace;
    pool *pool;
    bool is_read;
    paged tracks;
    store names;
    uint64_t parent; /* that `group` is for */
    buffer group, longer;
} track_groups;

/* For the tracks that have that parent, or for 0 none. It lasts until the next call. */
str group_under(track_groups *g, uint64_t parent);

#endif
