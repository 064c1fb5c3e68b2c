/* Append-only bytes: in memory up to a cap, and beyond it in a temporary file without a name. */
#ifndef SPOOL_STORE_H
#define SPOOL_STORE_H

#include "base/vec.h"

typedef struct {
    buffer tail; /* the bytes from `flushed` on */
    size_t memory_cap;
    uint64_t flushed;
    int fd;
} store;

void store_init(store *s, pool *p, size_t memory_cap);

static inline uint64_t store_size(const store *s)
{
    return s->flushed + s->tail.len;
}

/* False means that the job has failed. */
bool store_append(store *s, const void *bytes, size_t len);
bool store_overwrite(store *s, uint64_t offset, const void *bytes, size_t len);

/* Gives back the disk space of bytes that will not be read again, where the file system can. */
void store_discard(store *s, uint64_t offset, size_t len);

/* Threads may read at once while none writes, each for a job of its own. */
bool store_read_for(job *reader, const store *s, uint64_t offset, void *into, size_t len);

static inline bool store_read(const store *s, uint64_t offset, void *into, size_t len)
{
    return store_read_for(pool_job(s->tail.pool), s, offset, into, len);
}

#endif
