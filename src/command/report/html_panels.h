/* What the HTML report shows beyond the text: a timeline, and a tree and a table of functions for
 * everything on it that can be chosen. A trace does not fit in a page, so these views are worked
 * out beforehand, by replaying it. */
#ifndef COMMAND_REPORT_HTML_PANELS_H
#define COMMAND_REPORT_HTML_PANELS_H

#include "query/answer_file.h"

/* Each is a section, whose name starts with "page". Their `thread` is a row of the first. */
typedef enum {
    PAGE_THREADS,  /* the chosen ones together, then the busiest one by one */
    PAGE_TIMELINE, /* buckets */
    PAGE_EVENTS,   /* `thread` is null for those of the whole trace */
    PAGE_OMITTED,  /* how many events of a kind were left out */
    PAGE_VIEWS,    /* all but that of the chosen threads over the whole range */
    PAGE_ROWS,     /* for each view, its tree and then its functions, with tree_columns */
    PAGE_TABLES
} page_table;

typedef struct {
    table *tables[PAGE_TABLES];
    bool visited;
} page_views;

/* Makes the request fill `views` from its first recording. It takes the query's `state`. */
bool page_views_ask(page_views *views, plan *asked);

/* A timeline is of one recording, so this adds nothing if there were more. */
bool page_views_add_sections(const page_views *views, query *q);

#endif
