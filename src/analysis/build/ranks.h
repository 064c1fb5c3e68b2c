/* list ranks: a row for each PyTorch trace, with its steps and what its devices did. */
#ifndef ANALYSIS_BUILD_RANKS_H
#define ANALYSIS_BUILD_RANKS_H

#include "replay/analysis.h"

enum {
    RANK_PATH,
    RANK_STEPS,
    RANK_STEP, /* the mean */
    RANK_GPU_BUSY,
    RANK_GPU_IDLE, /* between its first work and its last */
    RANK_COMPUTE,
    RANK_COMMUNICATION,
    RANK_OVERLAP, /* of those two */
    RANK_NUMBER,
};

extern const analysis list_ranks;

#endif
