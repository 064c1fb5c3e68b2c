/* The counts of a page's dropped frames. */
#ifndef ANALYSIS_PAGE_FRAMES_H
#define ANALYSIS_PAGE_FRAMES_H

#include "replay/analysis.h"

/* A part of stat_row. */
extern const analysis partial_frame_total;

/* How many frames were dropped, or only how many of those were partly presented. Null if frames
 * were not recorded. */
cell count_dropped_frames(aggregator *agg, bool only_partial);

#endif
