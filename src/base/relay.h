/* Hands messages from one thread to another, in order, through a few chunks of memory. */
#ifndef BASE_RELAY_H
#define BASE_RELAY_H

#include "base/pool.h"

/* The sender's end. */
typedef struct {
    char *at, *end; /* what is free of the chunk that is being filled */

    /* Gets whole messages, padded. It is set before the first of them. */
    void (*receive)(void *target, str messages);
    void *target;
} relay;

/* Calls send() on this thread while another receives, and returns once all is received. False if
 * the job failed before that. Chunks are a multiple of 8 bytes, and start aligned. */
bool relay_run(job *j, size_t chunk_bytes, void (*send)(void *state, relay *to), void *state);

/* Waits until all is received. The sender may then touch what the receiver does. */
void relay_drain(relay *r);

bool relay_turn_chunk(relay *r, size_t size);

/* Room for a message, with padding after it that may be written. If no chunk is large enough, the
 * relay is drained, and the result is NULL. */
ALWAYS_INLINE void *relay_add(relay *r, size_t size)
{
    if (UNLIKELY(size > (size_t)(r->end - r->at)) && !relay_turn_chunk(r, size))
        return NULL;
    r->at += size;
    prefetch_to_write((uintptr_t)r->at + 1024);
    prefetch_to_write((uintptr_t)r->at + 1024 + 64);
    return r->at - size;
}

#endif
