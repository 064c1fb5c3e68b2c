/* The tables behind the timeline of an HTML report. The script finds their columns by name. In
 * each, the column `thread` is the index of a row of the first. */
#ifndef RENDER_HTML_TIMELINE_H
#define RENDER_HTML_TIMELINE_H

#include "table/table.h"

typedef enum {
    TABLE_OF_THREADS, /* the chosen ones together, then the busiest one by one, then tracks */
    TABLE_OF_BUCKETS,
    TABLE_OF_EVENTS,
    TABLE_OF_COUNTERS,   /* points; a name starts a series */
    TABLE_OF_STRETCHES,  /* the first of those that the report's own range is made of */
    TABLE_OF_OMITTED,    /* how many things of a kind were left out; null if that is not known */
    TABLE_OF_CHARTS,     /* one for each thread that is drawn in time order */
    TABLE_OF_LANES,      /* for `view`: what each chart is of */
    TABLE_OF_BARS,       /* those of each chart in turn */
    TABLE_OF_PANELS,     /* all but that of the chosen threads over the whole range */
    TABLE_OF_PANEL_ROWS, /* for each panel, its tree and then its functions, with tree_columns */
    TIMELINE_TABLES
} timeline_table;

/* A panel is the flame graph and the table of functions for one thread and one range. */
enum {
    PANEL_THREAD,
    PANEL_ID,
    PANEL_WHOLE,
    PANEL_FRAMES,
    PANEL_FRAMES_OMITTED,
    PANEL_FUNCTIONS,
    PANEL_FUNCTIONS_OMITTED,
    PANEL_COLUMNS
};

enum {
    CHART_THREAD, /* null if the thread has no row of its own */
    CHART_NAME,
    CHART_WORDS, /* the file and the selectors of a command about it */
    CHART_IS_CHOSEN,
    CHART_IS_OF_TRACK, /* it stands beside the threads, and is in none of their totals */
    CHART_OF_SLICES,
    CHART_IS_OF_STEPS, /* it is one of the rows that hold a build's steps */
    CHART_SHIFT,       /* where its time zero lies on the timeline */
    CHART_ROWS,
    CHART_LEAST_WEIGHT, /* see chart_detail */
    CHART_GRAIN,
    CHART_COLUMNS
};

enum { LANE_PID, LANE_TID, LANE_PROCESS, LANE_TRACK, LANE_COLUMNS };

typedef struct {
    table *tables[TIMELINE_TABLES];
    int64_t start, end; /* from time zero */
    uint64_t files;     /* with more than one there are only charts, each on its file's clock */
    bool is_of_browser;
    bool has_steps;      /* of one Ninja log, on whose clock all charts then are */
    bool lacks_subjects; /* the graphs give short slices of a build only their own names */
} html_timeline;

/* Empty. On failure, the job has failed. */
void html_timeline_init(html_timeline *t, job *j);

#endif
