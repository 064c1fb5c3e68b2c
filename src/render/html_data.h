/* The data that the script of an HTML document works on: JSON, in gzip and then in base64.
 * render/html/report.js reads it, and has its types. */
#ifndef RENDER_HTML_DATA_H
#define RENDER_HTML_DATA_H

#include "render/html.h"
#include "render/html_timeline.h"

/* What a diff's test said of a change. */
typedef enum { CHANGE_UNTESTED, CHANGE_IS_NOISE, CHANGE_IS_REAL } change_verdict;

/* The columns of a diff's `changes` that follow its tree_columns. Each holds a change_verdict. */
enum { VERDICT_ON_SELF = NATIVE_TREE_COLUMN_COUNT, VERDICT_ON_TOTAL, VERDICT_COLUMNS };

/* What is NULL is written as empty. */
typedef struct {
    /* The panel that is shown first. */
    const flame *graph;
    table *functions;

    const html_timeline *timeline;

    /* For a diff: a row for each that its table has, and the verdict on the time of all stacks. */
    table *changes;
    change_verdict on_whole;
} html_data;

/* The data, and then the script. */
void put_html_data(draft *d, const html_data *source);

#endif
