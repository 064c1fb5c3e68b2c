/* One thread's flame chart for a stretch of time at one zoom, with a cost that depends on the
 * pixels.
 *
 * An index keeps levels of detail for each large thread, each four times as coarse as the one
 * before. The finest is the first that is small beside the thread. A closer zoom spans few events,
 * so it replays them. */
#ifndef ANALYSIS_ZOOMED_CHART_H
#define ANALYSIS_ZOOMED_CHART_H

#include "filter/view.h"
#include "table/merged_bars.h"

typedef enum { BAR_OF_FUNCTION, BAR_OF_SLICE, BAR_OF_EVENT } bar_kind;

typedef struct {
    time_window window; /* from time zero */
    int64_t grain;
    bool by_subject; /* see slice_subjects.h */

    /* Gets each bar that touches the window, whole, and those of a row in time order. */
    void (*give)(void *state, const merged_bar *bar, call_frame frame, bar_kind kind);
    void *state;
} zoom_request;

/* The view must choose one thread alone, and have no range. */
bool zoomed_chart_run(const view *v, const zoom_request *asked);

/* Each sample of a long profile starts many bars, so its levels would take twice as long as all the
 * rest of its index. Only the index that `view` makes for itself has them. */
bool zoomed_chart_levels_are_dear(const trace *t, const job *j);

bool zoomed_chart_needs_levels(const view *v, uint32_t thread);

/* Adds them to the index that is being written. Threads may share the view. */
void zoomed_chart_keep_levels(const view *v, uint32_t thread);

#endif
