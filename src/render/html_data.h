/* The data that the script of an HTML document works on. render/html/model.js reads it, and has
 * its types. */
#ifndef RENDER_HTML_DATA_H
#define RENDER_HTML_DATA_H

#include "render/html.h"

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

/* What is NULL is written as empty. */
typedef struct {
    /* The panel that is shown first. For a diff, it has no functions. */
    const flame *graph;
    table *functions;

    /* The timeline. These are written whole, and the script finds their columns by name. */
    table *threads, *buckets, *events, *omitted;

    /* The other panels; and for each in turn, the rows of its tree and then of its functions. */
    table *panels, *panel_rows;
} html_data;

/* The data as JSON, and then the script. */
void put_html_data(draft *d, const html_data *source);

#endif
