/* What a thread was doing, by DevTools' groups. Only the slices that DevTools draws are nested, so
 * the time of the others stays with the drawn slice around them. */
#ifndef ANALYSIS_ACTIVITY_H
#define ANALYSIS_ACTIVITY_H

#include "replay/analysis.h"

/* For a thread without slices. ACTIVITY_NONE is idle, or dropped by a filter. */
static inline activity sample_activity(const view *v, const seen_sample *s)
{
    static const activity of_kind[] = {[STACK_CODE] = ACTIVITY_SCRIPTING,
                                       [STACK_IDLE] = ACTIVITY_NONE,
                                       [STACK_PROGRAM] = ACTIVITY_SYSTEM,
                                       [STACK_GC] = ACTIVITY_GC};
    return s->stack == NO_ID ? ACTIVITY_NONE : of_kind[sample_kind(v, s)];
}

#endif
