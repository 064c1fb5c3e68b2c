#include "trace/sample_blocks.h"

/* The blob is a byte for each column, with the width of its widest number, and then the columns.
 * Most are all zero, and so take no room. */
enum {
    OF_DUR,
    OF_STACK,
    OF_COLLECTOR, /* 1 more than the frame of a collection that lies on top of the stack, or 0 */
    OF_COUNT,     /* with the lowest bit flipped */
    OF_LINE,
    OF_COLUMN,
    BLOCK_COLUMNS
};

ALWAYS_INLINE uint64_t number_in_column(const sample *s, const stack_table *stacks, int which)
{
    const bool is_added = s->stack >= stacks->trace->stacks.count;
    switch (which) {
    case OF_DUR:
        return (uint64_t)s->dur;
    case OF_STACK:
        return is_added ? stack_at(stacks, s->stack)->parent : s->stack;
    case OF_COLLECTOR:
        return is_added ? stack_at(stacks, s->stack)->frame + 1 : 0;
    case OF_COUNT:
        return s->count ^ 1;
    default:
        return which == OF_LINE ? s->line : s->column;
    }
}

/* Returns its end. */
ALWAYS_INLINE char *pack_column(char *to, char *width_of, const sample *samples, size_t count,
                                const stack_table *stacks, int which)
{
    uint64_t numbers[MOST_SAMPLES_IN_BLOCK], all_bits = 0;
    for (size_t i = 0; i < count; i++)
        all_bits |= numbers[i] = number_in_column(&samples[i], stacks, which);
    const int width = all_bits ? (71 - __builtin_clzll(all_bits)) / 8 : 0;
    width_of[which] = (char)width;
    for (size_t i = 0; width && i < count; i++, to += width)
        store64(to, numbers[i]);
    return to;
}

record sample_block_pack(const sample *samples, size_t count, const stack_table *stacks,
                         uint64_t warning, buffer *scratch)
{
    scratch->len = 0;
    char *const widths = buffer_room(scratch, BLOCK_COLUMNS * (1 + count * sizeof(uint64_t)));
    if (!widths)
        return (record){0};
    char *to = widths + BLOCK_COLUMNS;
#pragma GCC unroll 6
    for (int which = 0; which < BLOCK_COLUMNS; which++)
        to = pack_column(to, widths, samples, count, stacks, which);
    record block = {.cpu = (int64_t)count, .value = (int64_t)warning};
    if (count) {
        block.time = samples->time;
        block.dur = samples[count - 1].time + samples[count - 1].dur - block.time;
    }
    return with_blob(block, str_between(widths, to));
}

typedef struct {
    const char *start;
    size_t width;
    uint64_t mask;
} packed_column;

ALWAYS_INLINE uint64_t number_at(packed_column c, size_t index)
{
    return load64(c.start + index * c.width) & c.mask;
}

static bool find_columns(const record *block, packed_column columns[BLOCK_COLUMNS])
{
    size_t size = BLOCK_COLUMNS;
    if (block->blob_len < size || (uint64_t)block->cpu > MOST_SAMPLES_IN_BLOCK)
        return false;
    for (int which = 0; which < BLOCK_COLUMNS; which++) {
        const size_t width = (unsigned char)block->blob[which];
        if (width > sizeof(uint64_t) || size > block->blob_len)
            return false;
        columns[which] = (packed_column){block->blob + size, width, low_bytes(width)};
        size += width * (size_t)block->cpu;
    }
    return size == block->blob_len;
}

static size_t refuse(const stack_table *stacks)
{
    job_fail(pool_job(stacks->pool), FAIL_DAMAGED, "its samples make no sense");
    return 0;
}

size_t sample_block_unpack(const record *block, stack_table *stacks,
                           sample into[MOST_SAMPLES_IN_BLOCK])
{
    const trace *t = stacks->trace;
    packed_column columns[BLOCK_COLUMNS];
    if (!find_columns(block, columns) || !time_in_limits(block->time))
        return refuse(stacks);
    const size_t count = (size_t)block->cpu;
    const bool has_positions = (t->needs & NEED_LINES) != 0;
    int64_t time = block->time;
    for (size_t i = 0; i < count; i++) {
        const uint64_t dur = number_at(columns[OF_DUR], i), stack = number_at(columns[OF_STACK], i),
                       collector = number_at(columns[OF_COLLECTOR], i);
        if (UNLIKELY(dur >= (uint64_t)(TIME_LIMIT - time) || stack >= t->stacks.count ||
                     collector > dict_count(&t->frames)))
            return refuse(stacks);
        sample *s = &into[i];
        *s = (sample){time, (int64_t)dur, (uint32_t)stack,
                      (uint32_t)number_at(columns[OF_COUNT], i) ^ 1};
        time += s->dur;
        if (has_positions) {
            s->line = (uint32_t)number_at(columns[OF_LINE], i);
            s->column = (uint32_t)number_at(columns[OF_COLUMN], i);
        }
        if (UNLIKELY(collector) &&
            (s->stack = stack_with_frame(stacks, s->stack, (uint32_t)collector - 1, STACK_GC)) ==
                NO_ID)
            return 0;
    }
    return count;
}
