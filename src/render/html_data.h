/* The data that the script of an HTML document works on: JSON, in gzip and then in base64.
 * render/html/report.js reads it, and has its types. */
#ifndef RENDER_HTML_DATA_H
#define RENDER_HTML_DATA_H

#include "render/html_timeline.h"
#include "render/html_writer.h"

/* What is NULL is written as empty. */
typedef struct {
    /* The panel that is shown first. */
    const flame *graph;
    table *functions; /* from ranking_for_page() */

    const html_timeline *timeline;
} html_data;

/* The first `most` rows by self time and those by total time, in turns, so that a table on the page
 * can be sorted by either. It counts the rest as omitted, and lives in `p`. NULL on failure. */
table *ranking_for_page(pool *p, table *all, size_t most);

/* Two of its parts, which the answers of `view` have too. The table is a member, led by a comma. */
void put_data_panel(data_writer *w, const flame *graph, table *functions, size_t most_functions);
void put_data_table(data_writer *w, const char *key, table *t);

/* The data, and then the script. */
void put_html_data(draft *d, const html_data *source);

#endif
