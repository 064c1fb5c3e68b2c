/* Merges a thread's slices into its samples, so that the browser's own work is in the stacks.
 *
 * The result is a series of samples like any other, cut wherever a slice starts or ends. Of the
 * pieces of one sample, only the first has a count. docs/metrics.md has the rules. */
#ifndef FILTER_NATIVE_SAMPLES_H
#define FILTER_NATIVE_SAMPLES_H

#include "filter/view.h"

typedef struct native_cursor native_cursor;

/* It lives in `p`. Reading adds to the stacks of the view's selection. NULL on failure. */
native_cursor *native_cursor_open(pool *p, const view *v, uint32_t thread);

/* The same with the slices of those classes, for a reader that takes nothing before that time.
 * Earlier pieces may then be wrong. */
native_cursor *native_cursor_open_from(pool *p, const view *v, uint32_t thread, int64_t from,
                                       event_class wanted);

/* The next pieces, which last until the next call; none at the end. */
size_t native_cursor_read(native_cursor *c, const sample **pieces);

/* Whether the thread has both samples and slices to merge into them. */
bool thread_has_both(const selection *s, uint32_t thread);

static inline bool thread_has_only_samples(const selection *s, uint32_t thread)
{
    return selection_has_samples(s, thread) && !thread_has_both(s, thread);
}

#endif
