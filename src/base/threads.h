/* Runs one function on several threads. */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include <stddef.h>

enum { MOST_THREADS = 64 };

/* Calls work(state, index) on the calling thread with index 0, and on up to count - 1 others, and
 * waits for them all. Threads that cannot be started are done without. */
void run_on_threads(size_t count, void (*work)(void *state, size_t index), void *state);

#endif
