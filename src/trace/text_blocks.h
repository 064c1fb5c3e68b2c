/* What LANE_TEXT_BLOCKS holds. See lanes.h for the rules that all lanes share. */
#ifndef TRACE_TEXT_BLOCKS_H
#define TRACE_TEXT_BLOCKS_H

#include "spool/spool.h"

/* Some events that follow each other in the text. A block lasts until the next starts, and they
 * come out in the order of the file. */
typedef struct {
    uint64_t offset;   /* of its first event */
    time_window times; /* NO_TIME if all are metadata */
    bool is_timeless;  /* they name threads or the page, or are parts of profiles */
    bool lost_args;    /* one had args that were too large to keep */
    uint64_t threads;  /* has the text_block_bit() of each of them */
} text_block;

enum { TEXT_BLOCK_BITS = 64 };

/* Threads may share one. */
static inline size_t text_block_bit(str tid)
{
    size_t sum = 0;
    for (size_t i = tid.len > 3 ? tid.len - 3 : 0; i < tid.len; i++)
        sum = sum * 10 + (unsigned char)tid.ptr[i];
    return sum % TEXT_BLOCK_BITS;
}

static inline record text_block_pack(const text_block *b)
{
    const bool has_times = b->times.from <= b->times.until;
    return (record){.time = (int64_t)b->offset,
                    .order = b->threads,
                    .cpu = has_times ? b->times.from : UNKNOWN,
                    .value = has_times ? b->times.until : 0,
                    .label = b->is_timeless | b->lost_args << 1};
}

static inline text_block text_block_unpack(const record *r)
{
    const time_window times = r->cpu == UNKNOWN ? NO_TIME : (time_window){r->cpu, r->value};
    return (text_block){(uint64_t)r->time, times, r->label & 1, r->label & 2, r->order};
}

#endif
