/* Samples as an index holds them: sorted, timed and stacked, with a record for each read of a
 * sample cursor. The record's time and length are those of all its samples together. */
#ifndef TRACE_SAMPLE_BLOCKS_H
#define TRACE_SAMPLE_BLOCKS_H

#include "trace/stacks.h"

enum { MOST_SAMPLES_IN_BLOCK = 2048 };

/* Each sample must start where the one before it ends. `warning` is how many unknown nodes the
 * cursor has warned of by now. */
record sample_block_pack(const sample *samples, size_t count, const stack_table *stacks,
                         uint64_t warning, buffer *scratch);

static inline uint64_t sample_block_warning(const record *block)
{
    return (uint64_t)block->value;
}

/* Returns how many there are, and adds to `stacks`. A block that makes no sense fails the job. */
size_t sample_block_unpack(const record *block, stack_table *stacks,
                           sample into[MOST_SAMPLES_IN_BLOCK]);

#endif
