/* The last few traces that `mcp` was asked about, which stay open for further questions. */
#ifndef MCP_OPEN_TRACES_H
#define MCP_OPEN_TRACES_H

#include "query/open_trace.h"
#include "query/query.h"

enum { MOST_OPEN_TRACES = 4 };

typedef struct {
    job opening;        /* its path is NULL while the place is free */
    open_trace open;    /* without a trace if the file cannot be kept open, as a summary cannot */
    file_status status; /* of the file before it was read */
    bool may_be_stale;  /* the file was so new that a further change might not show in its status */
    uint64_t last_used;
} kept_trace;

/* Start from (open_traces){resources}. They and each question share the limit of those. */
typedef struct {
    resources *resources;
    kept_trace kept[MOST_OPEN_TRACES];
    uint64_t questions;
} open_traces;

/* Gives the query those of its inputs that are open, and the memory that is left. If it has only a
 * few, they are opened first. The first `skipped` inputs are no traces. */
bool open_traces_lend(open_traces *all, query *q, size_t skipped);

void open_traces_close(open_traces *all);

#endif
