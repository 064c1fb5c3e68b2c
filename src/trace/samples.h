/* Replays a thread's samples in time order, timed and stacked as DevTools does it. */
#ifndef TRACE_SAMPLES_H
#define TRACE_SAMPLES_H

#include "trace/stacks.h"

typedef struct sample_cursor sample_cursor;

/* It can be opened again and again. Reading adds to `stacks`. */
sample_cursor *sample_cursor_create(pool *p, stack_table *stacks);

/* A thread without a profile gives no samples, and so does a failure. */
void sample_cursor_open(sample_cursor *c, uint32_t thread);

/* The same for a reader that can do without the samples outside the window. */
void sample_cursor_open_within(sample_cursor *c, uint32_t thread, time_window wanted);

/* The next samples, which last until the next call; none at the end. */
size_t sample_cursor_read(sample_cursor *c, const sample **samples);

/* For a reader that stops early, so that it still warns of what is wrong with the later samples. */
void sample_cursor_pass_over_rest(sample_cursor *c);

/* The next samples as they stand in the file, without lengths, for sorting them into LANE_SAMPLES.
 */
size_t sample_cursor_read_unsorted(sample_cursor *c, const sample **samples);

#endif
