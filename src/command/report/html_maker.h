/* What the parts of html_panels.h share while they work on one trace. */
#ifndef COMMAND_REPORT_HTML_MAKER_H
#define COMMAND_REPORT_HTML_MAKER_H

#include "analysis/time_chart.h"
#include "command/report/html_panels.h"
#include "filter/kept_samples.h"
#include "query/ask.h"
#include "render/cells.h"

enum { LONGEST_LABEL = 80, MOST_FILES_WITH_CHARTS = 12 };

typedef struct {
    html_panels *panels;
    table **tables; /* of its timeline */
    analysis_options settings;
    view *view;
    job *job;
    pool *pool;
    int64_t thread; /* the current entry of the menu of threads */
    bool has_only_spans;
    bool has_stacks; /* its threads have samples, or are chosen together with some that have */
    int64_t replay_budget;
    kept_samples *kept;      /* for the panels and the charts; or NULL */
    VEC(chart_focus) foci;   /* the events that have a panel */
    buffer id, name, detail; /* scratch space */
} panel_maker;

static inline cell label_of(buffer *scratch, str text)
{
    return cell_text(abridged(scratch, text, LONGEST_LABEL));
}

/* For the first or heaviest `limit` rows, or with 0 for all. */
static inline question question_for(const panel_maker *c, const analysis *a, size_t limit)
{
    question asked = summed_of((question){a, &c->settings}, limit).question;
    asked.choice.discounts_recorder = true;
    return asked;
}

/* html_panels.c: has the plan call one of the functions of html_threads.c for its file. */
void ask_for_visit(plan *asked);

/* For the file that `v` is of. It changes `v` as it works, and lives in `p`. */
panel_maker panel_maker_of(const query *q, html_panels *panels, view *v, pool *p,
                           bool has_only_spans);

/* Each of these is about the threads that c->view selects. */

/* html_graphs.c. `within` narrows the report's own range, and may be NULL. False if there is no
 * panel, as once a huge trace has used up the budget. */
bool add_panel(panel_maker *c, str id, range *within);
void add_panel_between(panel_maker *c, str id, int64_t start, int64_t end);

/* What a panel is made from: the tree with its heaviest frames, and all functions in no order. */
enum { PANEL_TREE, PANEL_RANKING, PANEL_TABLES };
bool ask_for_panel(const panel_maker *c, const view *v, pool *p, size_t most_frames,
                   table *found[PANEL_TABLES]);

/* Panels for equal stretches, from which the script adds up a range that was dragged. */
void add_parts(panel_maker *c);

/* html_tracks.c: the activity, the events with their panels, the counters and the lists. */
void add_tracks(panel_maker *c);
need_set needs_of_tracks(void);

/* `id` is the range that chooses it, and `start` counts from time zero. */
void add_plain_event(panel_maker *c, const char *kind, str id, int64_t start, int64_t dur,
                     str name);

/* Where the report's own range lies, so that the page's commands can keep to it. */
void add_stretches(panel_maker *c);

/* `count` may be UNKNOWN. */
void note_omitted(panel_maker *c, const char *kind, int64_t count);

/* html_threads.c: everything, for the only file; or its charts, for one of `files`. */
void add_threads(panel_maker *c, const query *q);
void add_charts_of_file(panel_maker *c, const query *q, size_t files);

/* For `view`: every thread, with a chart that has no bars yet. A second call adds the tracks. */
void add_empty_charts(panel_maker *c, const query *q);

/* The same for Ninja's log, whose threads are only rows to hold its steps. */
void add_steps(panel_maker *c, const query *q);

/* html_files.c: notes when the step of each of the traces beside the log began. */
void find_starts_of_traces(panel_maker *c);

#endif
