/* Turns what happened to the main frame, in time order, into the parts of its loads. */
#ifndef RESOLVE_NAVIGATIONS_H
#define RESOLVE_NAVIGATIONS_H

#include "trace/page_lanes.h"
#include "trace/trace.h"
#include "json/lookup.h"

typedef struct {
    trace *trace;
    json_lookup *args;  /* holds the args of the event that is being added */
    bool awaits_commit; /* a hard navigation has started */
    page_load restore;  /* a commit that may prove to be one; without it, the start is UNKNOWN */
    buffer restored_url, packed;
} navigation_finder;

navigation_finder navigations_begin(trace *t, pool *p, json_lookup *args);
void navigations_end(navigation_finder *f);

void navigations_add_hard(navigation_finder *f, const page_event *e, json_node root, str url);
void navigations_add_soft(navigation_finder *f, const page_event *e, json_node root);
void navigations_add_paint(navigation_finder *f, const page_event *e, json_node root);

/* Chrome has no event for a restore from the back and forward cache. It shows as a commit in the
 * browser with no navigation before it and no new document after it. */
void navigations_note_commit(navigation_finder *f, const page_event *e, str pid, str url);
void navigations_note_new_document(navigation_finder *f);

#endif
