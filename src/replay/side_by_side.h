/* Shares the analyses of one replay out among several threads. */
#ifndef REPLAY_SIDE_BY_SIDE_H
#define REPLAY_SIDE_BY_SIDE_H

#include "replay/analysis.h"

/* As replay_questions(), with the same rows. It uses one thread unless more would be quicker. */
bool replay_side_by_side(const view *v, const question *questions, table *const *tables,
                         size_t count);

#endif
