/* What the tracks of the HTML report draw that no `list` gives. */
#ifndef ANALYSIS_CHART_TRACKS_H
#define ANALYSIS_CHART_TRACKS_H

#include "replay/analysis.h"

/* The course of the first few series of counters: those of the chosen threads' pages, and all
 * others. Of many samples close together it keeps the least, the greatest and the last, so each
 * point is one that was recorded. A series' first row has its name, and its others have none. If
 * there are more series, the table's omitted_is_unknown is set. */
extern const analysis counter_points;

/* Every async span, with its start, length and name. */
extern const analysis async_spans;

/* Every request that Node served. Its id is the range of all requests of its route. */
extern const analysis served_requests;

#endif
