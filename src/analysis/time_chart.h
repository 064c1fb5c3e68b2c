/* One thread's stacks in time order, as the bars of table/chart_bars.h. The stacks are those of
 * the report's tree, or of slice_tree.
 *
 * It replays the thread twice: to weigh all bars, and then to write the heaviest. Between the two
 * it holds only a histogram. */
#ifndef ANALYSIS_TIME_CHART_H
#define ANALYSIS_TIME_CHART_H

#include "replay/analysis.h"
#include "table/chart_bars.h"

/* A stretch in which the chart is finer. Its times are the trace's own. */
typedef struct {
    int64_t start, end;
    double magnification;
} chart_focus;

typedef struct {
    const chart_focus *foci;
    size_t focus_count;
    size_t most_bars; /* fillers come on top of these */
    bool of_stacks;   /* rather than of slices */
    bool by_subject;  /* see slice_subjects.h */
} chart_request;

/* The view must choose one thread alone. Fills `bars`, and says in *detail how they were thinned;
 * its least_weight is 0 if all were kept. */
bool time_chart_run(const view *v, const chart_request *asked, table *bars, chart_detail *detail);

/* What a bar is of: a frame of the view's stacks, or else a slice. The texts last for the call. */
typedef struct {
    uint32_t frame; /* NO_ID for a slice */
    str name, url;
} bar_subject;

typedef void bar_visitor(void *state, const chart_bar *bar, const bar_subject *subject);

/* Every bar in the view's range, in one replay. It takes no foci and no most_bars. */
bool time_chart_visit(const view *v, const chart_request *asked, bar_visitor *visit, void *state);

#endif
