/* Replays a thread's samples in time order, timed and stacked as DevTools does it. */
#ifndef TRACE_SAMPLES_H
#define TRACE_SAMPLES_H

#include "trace/trace.h"

typedef struct {
    int64_t time, dur; /* it owns the interval after it */
    uint32_t stack;
    uint32_t count;        /* 1; or the hits, if there are only those; or 0 for a gap */
    uint32_t line, column; /* of the running code; 0 is unknown */
} sample;

typedef struct sample_cursor sample_cursor;

/* It can be opened again and again. */
sample_cursor *sample_cursor_create(pool *p, trace *t);

/* A thread without a profile gives no samples, and so does a failure. */
void sample_cursor_open(sample_cursor *c, uint32_t thread);

/* The next samples, which last until the next call; none at the end. This may add stacks. */
size_t sample_cursor_read(sample_cursor *c, const sample **samples);

#endif
