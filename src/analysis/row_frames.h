/* Which frames of a picture make up each row of a ranking of slices. A row may be a category, a
 * folded name or an arg, none of which the frames show. */
#ifndef ANALYSIS_ROW_FRAMES_H
#define ANALYSIS_ROW_FRAMES_H

#include "replay/analysis.h"

/* The start and the length mean something only where the count is 1. */
enum {
    ROW_FRAMES_ROW,
    ROW_FRAMES_NAME,
    ROW_FRAMES_CONTEXT,
    ROW_FRAMES_COUNT,
    ROW_FRAMES_START,
    ROW_FRAMES_DUR,
    ROW_FRAMES_COLUMNS
};

bool ranks_slices(const question *q);

/* `by_subject` must last; see slice_subjects.h. */
question question_of_row_frames(const question *ranking, bool *by_subject);

#endif
