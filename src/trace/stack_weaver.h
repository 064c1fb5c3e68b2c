/* Weaves the open slices of a thread into its JavaScript stacks.
 *
 * Each slice has a caller: the JavaScript stack that was running when it started. In a woven stack,
 * the slice follows as much of its caller as the JavaScript stack shares with it. So a sample of
 * `a > b > c`, inside an EventDispatch whose caller is `a > b`, is `a > b > EventDispatch > c`.
 *
 * Functions that give a stack give NO_ID on failure. */
#ifndef TRACE_STACK_WEAVER_H
#define TRACE_STACK_WEAVER_H

#include "trace/stacks.h"

typedef struct {
    uint32_t frame, caller;
    uint32_t stack; /* the woven one that ends in this slice, under all of its caller */
} woven_slice;

/* One frame that is yet to be added to a woven stack. */
typedef struct {
    uint32_t frame;
    uint32_t slice_stack, script; /* what the result is remembered by */
} weaving_step;

typedef struct {
    pool *pool;
    stack_table *stacks;
    VEC(woven_slice) open; /* outermost first, after one at level 0 that stands for no slice */
    pair_map woven;        /* by the stack of a slice and a JavaScript stack */
    VEC(weaving_step) steps;
} stack_weaver;

bool weaver_init(stack_weaver *w, pool *p, stack_table *stacks);

bool weaver_push(stack_weaver *w, uint32_t frame, uint32_t caller);

static inline void weaver_pop(stack_weaver *w)
{
    w->open.count--;
}

/* Gives the slices from that level on another caller. */
void weaver_rehang(stack_weaver *w, size_t level, uint32_t caller);

/* The caller of the innermost slice. */
static inline uint32_t weaver_caller(const stack_weaver *w)
{
    return VEC_LAST(w->open).caller;
}

/* The stack that ends in the innermost slice. */
static inline uint32_t weaver_slice(const stack_weaver *w)
{
    return VEC_LAST(w->open).stack;
}

/* The stack that has all open slices, and ends in the top function of `script`. */
uint32_t weaver_function(stack_weaver *w, uint32_t script);

#endif
