/* What the names and rows of a page lead to. A link is worked out here, where names are whole, so
 * that the script need not search for it. */
#ifndef RENDER_HTML_LINKS_H
#define RENDER_HTML_LINKS_H

#include "base/dict.h"
#include "table/table.h"

/* It picks out frames, or spans of one name; or it chooses a stretch. What it lacks is UNKNOWN. */
typedef struct {
    int64_t total;        /* of its frames together, over the whole report */
    int64_t self;         /* as its row has it, among the slices of that section alone */
    int64_t start, dur;   /* from time zero */
    str span_name;        /* which must outlive the page */
    VEC(uint32_t) frames; /* among those of html_links */
} html_link;

#define NO_LINK ((html_link){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN})

/* Start from html_links_in(). A link's number is its place. */
typedef struct {
    VEC(html_link) all;
    dict frames; /* keyed by frame_to_key() */
    buffer name, url;
} html_links;

html_links html_links_in(pool *p);

/* Its number, or NO_ID on failure. */
uint32_t html_link_add(html_links *links, html_link link);

/* Accepts NO_ID. */
void html_link_add_frame(html_links *links, uint32_t link, call_frame frame);

/* The same for a link to one function. */
uint32_t html_link_to_frame(html_links *links, call_frame frame);

#endif
