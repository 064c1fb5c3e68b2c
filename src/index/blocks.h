/* An index is a file of blocks. Each ends with a seal, so that no damaged byte is ever used. */
#ifndef INDEX_BLOCKS_H
#define INDEX_BLOCKS_H

#include "spool/chain.h"

typedef struct {
    uint64_t size;     /* of the bytes before it */
    uint64_t checksum; /* of those, their place and the file's seed */
} block_seal;

typedef struct {
    job *job; /* that opened it, or writes it */
    const char *path;
    int fd;
    uint64_t seed; /* keeps the blocks of another index from passing as this one's */
    _Atomic uint64_t size;
} block_file;

block_seal block_seal_of(str bytes, uint64_t offset, uint64_t seed);

/* Seals the bytes, writes them at the end of the file, and empties the buffer. Threads may add
 * blocks at once. */
bool block_add(block_file *f, buffer *bytes, segment_link *added);

/* The same at a given place. */
bool block_put(const block_file *f, buffer *bytes, uint64_t offset);

/* The bytes without their seal, padded. They are empty if the buffer's job fails. Threads may read
 * at once. */
str block_read(const block_file *f, segment_link where, buffer *into);

/* Fails the job because of what an index holds. */
bool refuse_index(job *j);

#endif
