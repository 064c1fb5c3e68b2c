/* painted_page: for the report, where the time of a page load went. It has one row, for the load
 * that the paints of `stat` belong to, or none. What was not recorded is null. */
#ifndef ANALYSIS_PAGE_PAGE_LOAD_H
#define ANALYSIS_PAGE_PAGE_LOAD_H

enum {
    LOAD_URL,
    LOAD_SERVER_RESPONSE, /* from the end of the document's request to the first byte back */

    /* The requests that the first paint waited for, and the one of them that finished last. */
    LOAD_BLOCKERS,
    LOAD_BLOCKER_URL,
    LOAD_BLOCKER_TIME, /* on the network */
    LOAD_BLOCKER_END,  /* from the start of the load */

    /* These four add up to the LCP. The middle two are null unless it is an image with a request.
     */
    LOAD_FIRST_BYTE,
    LOAD_IMAGE_DELAY,
    LOAD_IMAGE_TIME,
    LOAD_RENDER_DELAY,

    LOAD_IMAGE_URL,
    LOAD_COLUMNS
};

#endif
