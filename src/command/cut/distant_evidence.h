/* Finds the single events, far from a range, that explain what happens in it. */
#ifndef COMMAND_CUT_DISTANT_EVIDENCE_H
#define COMMAND_CUT_DISTANT_EVIDENCE_H

#include "filter/view.h"

/* Told the offset of an event that stays, wherever in time it lies. `thread` may be NO_ID. */
typedef void evidence_keeper(void *state, uint64_t offset, uint32_t thread);

/* What the waits and links that end in `by_thread` came from: the request, the timer's setting and
 * its last fire, or the sender. And, for the shifts, which images had no size. */
bool find_distant_evidence(const view *v, pool *p, range **by_thread, evidence_keeper *keep,
                           void *state);

#endif
