/* Segments in a store, each linked to the next. Many chains can grow in one store at once, at a
 * cost in memory of two numbers each. */
#ifndef SPOOL_CHAIN_H
#define SPOOL_CHAIN_H

#include "spool/store.h"

/* A size of 0 links to nothing. */
typedef struct {
    uint64_t offset, size;
} segment_link;

/* All zero is empty. */
typedef struct {
    segment_link first;
    uint64_t last_offset;
} chain;

bool chain_append(chain *c, store *s, str bytes);

/* Loads the segment at *link into `into`, and moves *link on. The bytes are padded; they are empty
 * at the end of the chain, and on failure. */
str chain_read(const store *s, segment_link *link, buffer *into);

/* Gives back the disk space of the segments from `link` on. */
bool chain_discard(store *s, segment_link link);

#endif
