/* Of most of a browser's threads, the report tells only how busy they were, for which their
 * outermost slices are enough. Which thread is the page's is certain only at the end, but names
 * come early and make a good guess. After a wrong guess the file is read again.
 *
 * The parsing threads share this. What they see of it changes what is kept, and never a result. */
#ifndef TRACE_OUTLINES_H
#define TRACE_OUTLINES_H

#include <stdatomic.h>

#include "base/str.h"

enum { MOST_OUTLINED_THREADS = 1024 };

typedef struct {
    bool are_enough; /* for the threads that are not chosen */
    atomic_bool has_renderer;
    atomic_bool is_helper[MOST_OUTLINED_THREADS], is_outlined[MOST_OUTLINED_THREADS];
} thread_outlines;

static inline void outlines_note_name(thread_outlines *o, uint32_t thread, str name)
{
    if (str_is(name, "CrRendererMain"))
        o->has_renderer = true;
    else if (thread < MOST_OUTLINED_THREADS)
        o->is_helper[thread] = true;
}

/* Whether the thread's inner slices may be left out from here on. */
static inline bool outlines_claim(thread_outlines *o, uint32_t thread)
{
    if (!o->are_enough || !o->has_renderer || thread >= MOST_OUTLINED_THREADS ||
        !o->is_helper[thread])
        return false;
    o->is_outlined[thread] = true;
    return true;
}

static inline bool outlines_have(const thread_outlines *o, uint32_t thread)
{
    return thread < MOST_OUTLINED_THREADS && o->is_outlined[thread];
}

#endif
