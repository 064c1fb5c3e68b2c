/* What a thread was doing, by DevTools' groups. Only the slices that DevTools draws are nested, so
 * the time of the others stays with the drawn slice around them. */
#ifndef ANALYSIS_ACTIVITY_H
#define ANALYSIS_ACTIVITY_H

#include "replay/analysis.h"

/* For a thread without slices. ACTIVITY_NONE is idle, or dropped by a filter. */
static inline activity sample_activity(const seen_sample *s)
{
    static const activity of_kind[] = {[STACK_CODE] = ACTIVITY_SCRIPTING,
                                       [STACK_IDLE] = ACTIVITY_NONE,
                                       [STACK_PROGRAM] = ACTIVITY_SYSTEM,
                                       [STACK_GC] = ACTIVITY_GC};
    return s->stack == NO_ID ? ACTIVITY_NONE : of_kind[s->kind];
}

/* Takes the samples that follow each other without a gap and have one activity, and gives their
 * end. `s` is then the next sample. */
static inline int64_t take_run_of_activity(const seen_sample **s, const seen_sample *end)
{
    const seen_sample *last = *s;
    while (last + 1 < end && last[1].kind == last->kind && last[1].from == last->to &&
           (last[1].stack == NO_ID) == (last->stack == NO_ID))
        last++;
    *s = last + 1;
    return last->to;
}

#endif
