/* The length of each occurrence of the range, so that several files can have one median. */
#ifndef ANALYSIS_OCCURRENCES_H
#define ANALYSIS_OCCURRENCES_H

#include "replay/analysis.h"

enum { OCCURRENCE_LENGTH, OCCURRENCE_COLUMNS };

/* A row for each occurrence.  */
extern const analysis occurrence_lengths;

#endif
