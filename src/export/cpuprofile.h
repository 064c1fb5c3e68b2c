/* A built profile in V8's two forms: a .cpuprofile, and the events of a trace. */
#ifndef EXPORT_CPUPROFILE_H
#define EXPORT_CPUPROFILE_H

#include "export/json_printer.h"
#include "export/profile_builder.h"

/* The id that a node is written with. V8's count from 1. */
static inline uint32_t node_id(uint32_t node)
{
    return node + 1;
}

/* A whole file. Each of `more_members` is led by a comma. */
bool render_cpuprofile(json_printer *to, const profile_builder *x, str more_members);

/* These append to `text` what the `data` of a ProfileChunk holds, and return how many nodes or
 * samples from `first` on went into it: none at the end. Times count from the profile's start.
 * *ticks is how many of its ticks have been written. */
size_t add_chunk_of_nodes(buffer *text, const profile_builder *x, size_t first, size_t *ticks);
size_t add_chunk_of_samples(buffer *text, const profile_builder *x, uint64_t first, int64_t *clock);

#endif
