/* painted_page: for the report, where the time of a page load went. It has one row, for the load
 * that the paints of `stat` belong to, or none. What was not recorded is null. */
#ifndef ANALYSIS_PAGE_PAGE_LOAD_H
#define ANALYSIS_PAGE_PAGE_LOAD_H

#include "trace/page_lanes.h"
#include "trace/request_lanes.h"
#include "trace/trace.h"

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
    LOAD_ELEMENT, /* that the largest paint showed */
    LOAD_NUMBER,  /* the N of lcp@N */

    /* Each is null if the document asked for it. */
    LOAD_BLOCKER_INITIATOR,
    LOAD_IMAGE_INITIATOR,
    LOAD_COLUMNS
};

/* Sets `url` if the load's largest paint showed an image. */
void find_largest_image(const trace *t, const page_load *load, buffer *url);

/* Whether it fetched that URL, before or after a redirect. */
bool request_is_for(const trace *t, const request *q, str url);

#endif
