/* What is behind the handles that several files of the library share. */
#ifndef API_HANDLES_H
#define API_HANDLES_H

#include "api/status.h"
#include "query/open_trace.h"
#include "query/query.h"

struct hotspan_trace {
    query opening; /* for its options and its resources */
    job job;
    open_trace open;
    char error[2 * MESSAGE_MAX];
};

typedef struct {
    hotspan_slice_callback *on_slice;
    hotspan_sample_callback *on_sample;
    void *slice_context, *sample_context;
    bool keeps_args;
} replay_request;

struct hotspan_query {
    query query;
    bool ran;
    replay_request replay;
    hotspan_output_callback *on_output;
    void *output_context;
    output out;

    table *read; /* the rows or a section; or NULL */
    table_cursor rows;
    const cell *row;
    VEC(buffer) texts; /* by column */
    char error[2 * MESSAGE_MAX];
};

/* replay.c: its query's state is a replay_request. */
extern const command replay_command;

/* trace.c: gives a query that names no maps those of its open traces. */
bool take_maps_of_traces(query *q);

/* query.c: fails the query if it has run. */
bool query_can_change(hotspan_query *handle);

#endif
