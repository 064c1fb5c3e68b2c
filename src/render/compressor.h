/* Compresses a stream of output. */
#ifndef RENDER_COMPRESSOR_H
#define RENDER_COMPRESSOR_H

#include "base/compression.h"
#include "base/pool.h"

typedef struct compressor {
    /* Takes some of *text, and gives how many bytes it put in `into`. Call it again while text is
     * left or `into` comes back full. With `last`, it ends the stream. */
    size_t (*pack)(struct compressor *c, str *text, bool last, void *into, size_t size);
    size_t threads; /* how many it may use, if more than one */
} compressor;

/* `name` is the output's, for messages. NULL means that the job has failed. */
compressor *compressor_create(pool *p, compression kind, const char *name);

/* A much faster gzip. It holds text back, and the size that it makes depends on the build. */
compressor *gzip_blocks_create(pool *p);

#endif
