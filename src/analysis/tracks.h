/* The columns of list_tracks, and what the report asks about tracks. */
#ifndef ANALYSIS_TRACKS_H
#define ANALYSIS_TRACKS_H

#include "replay/analysis.h"

enum { TRACK_PATH, TRACK_PID, TRACK_GROUP, TRACK_NAME, TRACK_SPANS, TRACK_BUSY, TRACK_COLUMNS };

/* The same without a binary trace's own tracks, if the trace is full of tasks. */
extern const analysis list_tracks, spare_tracks;

#endif
