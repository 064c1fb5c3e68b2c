/* For every function at once, how long it has been on the stack as samples go by. A move costs only
 * the frames in which two stacks differ. */
#ifndef RESOLVE_FUNCTION_CLOCK_H
#define RESOLVE_FUNCTION_CLOCK_H

#include "trace/stacks.h"

typedef struct {
    int64_t since, total; /* the second is of the stretches that are over */
    uint32_t calls;       /* on the stack now */
} function_time;

/* Set the first five, and leave the rest zero. */
typedef struct {
    const stack_table *stacks;
    pool *pool;

    /* Told each stretch on the stack that is longer than this; or NULL. */
    int64_t long_stretch;
    void (*found)(void *state, uint32_t frame, int64_t start, int64_t end);
    void *state;

    uint32_t stack;
    VEC(bool) is_open; /* by stack: it is `stack`, or lies beneath that */
    VEC(function_time) by_frame;
} function_clock;

void function_clock_change(function_clock *c, uint32_t stack, int64_t time);

/* From that time on, the stack is this one. */
static inline void function_clock_move(function_clock *c, uint32_t stack, int64_t time)
{
    if (stack != c->stack)
        function_clock_change(c, stack, time);
}

/* Its total at a time since the last move. */
static inline int64_t function_clock_read(const function_clock *c, uint32_t frame, int64_t time)
{
    const function_time *own = &c->by_frame.items[frame];
    return own->total + (own->calls ? time - own->since : 0);
}

#endif
