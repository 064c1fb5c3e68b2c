/* The trace that `view` keeps open, and the answers that its page asks for. Each answer is made by
 * queries of its own, so any number of threads may ask at once. HTTP is in src/server. */
#ifndef COMMAND_VIEW_SERVED_H
#define COMMAND_VIEW_SERVED_H

#include "query/open_trace.h"
#include "query/query.h"

/* What the page can choose by number: one thread or track, or all that were chosen together. */
typedef struct {
    const char *thread; /* as -t takes it; NULL for those together, and for the first entry */
    str pid, tid;
    bool is_track;
} served_lane;

typedef struct {
    query *command_line; /* whose selectors and limits every answer has */
    const char *path;
    job opening;
    open_trace open;
    string_list track_globs;
    open_trace tracks; /* of those, made once for the sake of their charts */
    bool by_subject;
    const char *name_for_cut;
    buffer page;
    VEC(served_lane) entries; /* of the menu of threads */
    VEC(uint32_t) charts;     /* the entry of each */
} served_trace;

/* Whether the command line names one plain file. The query has failed if not. */
bool served_init(served_trace *s, query *command_line);

/* False if the file has no index that can be used, or one without the levels that it needs. */
bool served_open_index(served_trace *s);

/* Makes an index in the folder and opens that. It leaves the folder empty. `indexing` is a query
 * from served_begin_query(), whose resources show the progress. */
bool served_open_new_index(served_trace *s, query *indexing, const char *folder);

/* page.c. Call it once the trace is open. `report` is a query from served_begin_query(), and gets
 * the warnings. */
bool served_make_page(served_trace *s, query *report);

/* An index has no args, so a trace whose charts need some is opened again from its text. */
bool served_keep_args(served_trace *s);

void served_close(served_trace *s);

/* --mem and --temp-dir hold for each query by itself. */
void served_share_limits(const served_trace *s, resources *with);

/* A query of the file with the command line's options, but for its range. Release it in any case.
 */
bool served_begin_query(const served_trace *s, query *q, const command *c,
                        const atomic_bool *is_unwanted);

/* What a request may say. None of it names a file. */
typedef enum {
    PARAMETER_THREAD,
    PARAMETER_RANGE,
    PARAMETER_CHARTS,
    PARAMETER_CHART,
    PARAMETER_START,
    PARAMETER_END,
    PARAMETER_DUR,
    PARAMETER_PIXELS,
    PARAMETER_ROWS,
    PARAMETER_DEPTH,
    PARAMETER_FUNCTION,
    PARAMETER_KEY,
    PARAMETERS
} parameter;

extern const char *const parameter_names[PARAMETERS];

typedef struct {
    const served_trace *served;
    const char *values[PARAMETERS]; /* NULL where it says nothing */
    const atomic_bool *is_unwanted;
    job *job; /* FAIL_USAGE and FAIL_NO_MATCH are the asker's mistakes */
    pool *pool;
    output *out;
} page_request;

typedef struct {
    const char *name;
    bool (*answer)(page_request *r);
    bool is_quick;    /* the page draws with it, so it must not wait behind the others */
    bool is_download; /* under the trace's name_for_cut */
} request_kind;

/* NULL if there is none. */
const request_kind *request_kind_named(str name);

#endif
