/* How many threads a query uses. */
#include "base/threads.h"
#include "query/query.h"

enum { USUAL_MOST_THREADS = 16 };

size_t query_thread_count(const query *q)
{
    const size_t wanted = q->options.threads > 0 ? (size_t)q->options.threads
                                                 : min_size(processor_count(), USUAL_MOST_THREADS);
    /* A thread holds a block of text and what it made of it, and a spare of each. */
    const size_t room =
        q->resources.memory_limit / 4 / (3 * max_size(q->resources.tuning.block_bytes, 512 * KIB));
    return max_size(1, min_size(min_size(wanted, room), MOST_THREADS));
}
