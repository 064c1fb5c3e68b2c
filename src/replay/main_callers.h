/* Says which of a user's functions is behind the time in a built-in one, such as setTimeout. */
#ifndef REPLAY_MAIN_CALLERS_H
#define REPLAY_MAIN_CALLERS_H

#include "replay/analysis.h"

/* From the frame of each function without a URL to that of the nearest caller with one under which
 * it has the most self time. The aggregator's state must start with its stack_times. */
id_map main_callers_of_builtins(aggregator *agg);

#endif
