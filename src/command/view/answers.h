/* What the files that answer the page share. */
#ifndef COMMAND_VIEW_ANSWERS_H
#define COMMAND_VIEW_ANSWERS_H

#include "command/view/served.h"
#include "query/answer_file.h"
#include "render/html_data.h"

/* requests.c. Each of these fails the request if the parameter is missing or wrong. */

bool request_number(page_request *r, parameter which, uint64_t least, uint64_t most, uint64_t *out);

/* Microseconds from time zero, as nanoseconds. */
bool request_time(page_request *r, parameter which, int64_t *out);

/* The entry of `thread`, and that of the chart with this number. */
const served_lane *request_entry(page_request *r);
const served_lane *request_chart(page_request *r, str number);

/* As -r takes it. */
const char *range_of_times(page_request *r, int64_t start, int64_t end);

/* A query about that entry, or for NULL about the chosen threads. `spec`, a range, may be NULL or
 * empty. It lasts as long as the request, which has failed if it is NULL. */
query *request_query(page_request *r, const command *c, const served_lane *entry, const char *spec);

/* Passes a failure on to the request. */
bool request_run(page_request *r, query *q);

/* Has `visit` look at the trace as such a query sees it. */
typedef struct view_visit {
    need_set needs;
    bool (*visit)(const struct view_visit *own, const query *q, view *v,
                  const file_answers *answered);
    page_request *request;
    void *state;
    bool is_of_chart; /* it needs only what a chart does, so the served tracks will do */
} view_visit;

bool request_visit(const served_lane *entry, const char *spec, view_visit *visit);

/* A JSON object, whose last member will be the frames that the others name. */
typedef struct {
    result result;
    draft draft;
    data_writer writer;
} json_answer;

json_answer *answer_begin(pool *p);
bool answer_end(json_answer *a, page_request *r);

/* The number of the chart of that thread, or UNKNOWN. */
int64_t chart_of_thread(const served_trace *s, str pid, str tid);

/* charts.c */
bool answer_bars(page_request *r);

/* bar_details.c */
bool answer_bar(page_request *r);

/* ranges.c */
bool answer_panel(page_request *r);
bool answer_events(page_request *r);
bool answer_path(page_request *r);
bool answer_annotate(page_request *r);
bool answer_cut(page_request *r);

#endif
