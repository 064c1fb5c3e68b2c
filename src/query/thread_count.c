/* How many threads a query uses. */
#include "base/system.h"
#include "base/threads.h"
#include "query/query.h"

enum { USUAL_MOST_THREADS = 16 };

/* A stack, and the arena that glibc's malloc() may reserve for the thread. */
#define THREAD_ADDRESS_SPACE (66 * MIB)

/* A thread holds a block of text and what it made of it, and a spare of each. */
static size_t threads_within_memory(const resources *shared)
{
    return shared->memory_limit / 3 / (4 * shared->tuning.block_bytes + 512 * KIB);
}

/* The C library keeps a thread's address space after it ends. So further threads get only what
 * the memory limit, and gaps in the heap, could never need. */
static size_t threads_within_address_space(const resources *shared)
{
    const size_t left = system_address_space_left();
    if (left == SIZE_MAX)
        return MOST_THREADS;
    const size_t needed = shared->memory_limit + shared->memory_limit / 4;
    return 1 + (left - min_size(needed, left)) / THREAD_ADDRESS_SPACE;
}

size_t query_thread_count(const query *q)
{
    const resources *shared = &q->resources;
    const size_t processors = min_size(system_processor_count(), shared->processor_quota);
    const size_t wanted = q->options.threads > 0 ? (size_t)q->options.threads
                                                 : min_size(processors, USUAL_MOST_THREADS);
    const size_t room =
        min_size(threads_within_memory(shared), threads_within_address_space(shared));
    return max_size(1, min_size(min_size(wanted, room), MOST_THREADS));
}
