#include "cli/allocator.h"

#include <malloc.h>

void allocator_tune(const resources *shared)
{
#ifdef __GLIBC__
    /* Each arena reserves 64 MiB of address space, which counts against ulimit -v. */
    mallopt(M_ARENA_MAX, 2);
    /* With these, each file of a batch uses the pages of the last. The free end of the second
     * arena stays resident even after malloc_trim(), so it is kept to a small part of --mem. */
    mallopt(M_MMAP_THRESHOLD, 2 * MIB);
    mallopt(M_TRIM_THRESHOLD, (int)min_size(shared->memory_limit / 48, 5 * MIB));
#else
    (void)shared;
#endif
}
