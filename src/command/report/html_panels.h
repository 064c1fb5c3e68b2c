/* What the HTML report shows beyond the text: a timeline, and a panel for everything on it that can
 * be chosen. A panel is a call tree and a table of functions. A trace does not fit in the document,
 * so the panels are worked out beforehand, by replaying it once for each. */
#ifndef COMMAND_REPORT_HTML_PANELS_H
#define COMMAND_REPORT_HTML_PANELS_H

#include "query/answer_file.h"

/* The column `thread` of each is the index of a row of the first. */
typedef enum {
    TABLE_OF_THREADS, /* the chosen ones together, then the busiest one by one */
    TABLE_OF_BUCKETS,
    TABLE_OF_EVENTS,     /* `thread` is null for those of the whole trace */
    TABLE_OF_OMITTED,    /* how many events of a kind were left out */
    TABLE_OF_PANELS,     /* all but that of the chosen threads over the whole range */
    TABLE_OF_PANEL_ROWS, /* for each panel, its tree and then its functions, with tree_columns */
    PANEL_TABLES
} panel_table;

typedef struct {
    table *tables[PANEL_TABLES];
    bool visited;
} html_panels;

/* Makes the plan fill `panels` from its first trace. It takes the query's `state`. */
bool html_panels_ask(html_panels *panels, plan *asked);

/* A timeline shows one trace, so this adds nothing if there were more, or if none was asked for. */
bool html_panels_add_sections(const html_panels *panels, query *q);

/* NULL if the sections were not added. */
table *html_panels_section(const result *r, panel_table which);

#endif
