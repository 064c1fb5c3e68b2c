/* Runs one function on several threads, and tells what the process has left for them. */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_THREADS = 64 };

/* Calls work(state, index) on the calling thread with index 0, and on up to count - 1 others, and
 * waits for them all. Threads that cannot be started are done without. */
void run_on_threads(size_t count, void (*work)(void *state, size_t index), void *state);

/* How many processors this process may use. */
size_t processor_count(void);

/* How much more this process may map under ulimit -v and -d; SIZE_MAX if they set no limit. */
size_t address_space_left(void);

/* How many more files this process may open. It stops counting at `enough`. */
size_t descriptors_left(size_t enough);

/* The processor time that the calling thread has used. */
int64_t thread_cpu_ns(void);

#endif
