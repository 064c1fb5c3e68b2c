/* For the report on a trace in which nothing has a length. */
#ifndef ANALYSIS_INSTANTS_H
#define ANALYSIS_INSTANTS_H

#include "replay/analysis.h"

/* A row for each file that has events, but no slices, samples or spans. */
extern const analysis files_without_lengths;

/* Instants by name, the commonest first. It reads the text again. */
extern const analysis instant_counts;

#endif
